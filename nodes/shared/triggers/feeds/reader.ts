import { Failure, toFailure } from '../../api/failure';
import type { Page } from '../../api/pages';
import type { Look, PassPlan, PolledRecord, Priority } from '../sources/source';
import type { Subscriber } from './subscriber';
import type { Cursor, Errand, Track } from './track';
import { FAR_BEHIND_MS } from './track';

/**
 * Reads one list for one client. It owns the cursors, and shows each page to all its subscribers at
 * once, whichever of their polls sent the request. It saves nothing: each subscriber brings its place.
 */
export class Reader {
	readonly subscribers = new Set<Subscriber>();
	readonly cursors = new Map<string, Cursor>();
	/** The server's clock minus n8n's, as the last reply told it. */
	clockOffsetMs?: number;
	private readonly values = new Map<unknown, unknown>();
	private lastTurn: Promise<unknown> = Promise.resolve();

	constructor(readonly list: string) {}

	now(): number {
		return Date.now() + (this.clockOffsetMs ?? 0);
	}

	shared<T>(kind: new () => T): T {
		if (!this.values.has(kind)) this.values.set(kind, new kind());
		return this.values.get(kind) as T;
	}

	/** Polls take turns, so nothing changes a subscriber during its own. */
	async inTurn<T>(poll: () => Promise<T>): Promise<T> {
		const turn = this.lastTurn.then(poll);
		this.lastTurn = Promise.allSettled([turn]).then(() => undefined);
		return await turn;
	}

	leave(subscriber: Subscriber): void {
		this.subscribers.delete(subscriber);
		this.dropIdleCursors();
	}

	/** Begins a pass for a trigger and for all who would send the same request, from the oldest place. */
	beginPass(leader: Track, plan: PassPlan<unknown>): void {
		const now = this.now();
		const firstKey = (track: Track, each = track.plan()): string | undefined => {
			const request = each?.lists({ now, from: leader.from })[0];
			return each && (request ? track.keyOf(request) : track.lane.name);
		};
		const peers = [...this.subscribers]
			.flatMap(({ tracks }) => tracks)
			.filter(({ lane }) => lane.name === leader.lane.name)
			.filter(({ from }) => Math.abs(from - leader.from) < FAR_BEHIND_MS);
		// The pages of such a pass went into work that is shared, so nobody needs to read them again.
		const working = leader.lane.isBusy && peers.find(({ errands }) => errands);
		if (working) return leader.join(working);

		const party = peers.filter(
			(each) => !each.errands && firstKey(each) === firstKey(leader, plan),
		);
		const span = { now, from: Math.min(...party.map(({ from }) => from)) };
		for (const track of party) track.begin(span);
	}

	/** For a pass that was planned for the wrong time. */
	abandonPass(key: string): void {
		for (const [, track] of this.tracksOf(key)) track.errands = track.begunAt = undefined;
		this.dropIdleCursors();
	}

	/** Shows the page at a cursor to all who read that list, and moves on to `next`. */
	showPage(
		key: string,
		cursor: Cursor,
		reply: Page<unknown> | Failure,
		{ priority, isEnough }: { priority: Priority; isEnough: boolean },
	): void {
		const failure = reply instanceof Failure ? reply : undefined;
		const isLast = !(reply instanceof Failure) && (isEnough || !reply.next);
		for (const [subscriber, track] of this.tracksOf(key)) {
			subscriber.serve({ priority, topic: track.lane.name, isLook: false, failure });
			if (reply instanceof Failure) continue;
			this.guard(subscriber, () => track.lane.take(reply, track.span, cursor.place));
			const errand = track.errands?.get(key);
			if (errand) track.pages++;
			if (errand && isDone(errand, cursor, reply, isLast)) track.errands?.delete(key);
		}
		if (reply instanceof Failure) return;
		if (isLast) this.cursors.delete(key);
		else this.cursors.set(key, { place: reply.next, pages: cursor.pages + 1 });
		this.endPasses();
	}

	showLook({ topic, priority }: Look, reply: unknown): void {
		for (const subscriber of this.subscribers) {
			if (!subscriber.follower.hear) continue;
			this.guard(subscriber, () => {
				const failure = subscriber.follower.hear?.(topic, reply);
				subscriber.serve({ priority, topic, isLook: true, failure });
			});
		}
		this.endPasses();
	}

	endPasses(): void {
		for (const subscriber of this.subscribers) {
			this.guard(subscriber, () => subscriber.tracks.forEach((track) => track.endIfDone()));
		}
		this.dropIdleCursors();
	}

	/** A bug in one trigger's rule stops no other. That one goes back to its checkpoint. */
	private guard(subscriber: Subscriber, work: () => void): void {
		try {
			work();
		} catch (error) {
			subscriber.serve({ priority: 'live', topic: '', isLook: false, failure: toFailure(error) });
			this.subscribers.delete(subscriber);
		}
	}

	private tracksOf(key: string): Array<[Subscriber, Track]> {
		return [...this.subscribers].flatMap((subscriber) =>
			subscriber.tracks
				.filter(({ keys }) => keys.has(key))
				.map((track): [Subscriber, Track] => [subscriber, track]),
		);
	}

	private dropIdleCursors(): void {
		for (const key of this.cursors.keys()) {
			if (!this.tracksOf(key).some(([, { errands }]) => errands?.has(key)))
				this.cursors.delete(key);
		}
	}
}

/** Notes a page for a trigger, and says whether it has now seen the whole list. */
function isDone(errand: Errand, cursor: Cursor, page: Page<unknown>, isLast: boolean): boolean {
	if (cursor.pages === 0) errand.isInStep = true;
	if (!errand.isInStep) {
		errand.joinedAt ??= cursor.place?.after;
		return false;
	}
	const { joinedAt } = errand;
	return (
		isLast || (!!joinedAt && page.records.some((each) => (each as PolledRecord).id === joinedAt))
	);
}
