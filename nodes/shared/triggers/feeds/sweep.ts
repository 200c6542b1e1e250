import type { Sender } from '../../api/client';
import { Failure } from '../../api/failure';
import type { ListRequest, Page, Place } from '../../api/pages';
import type { Vault } from '../../values/vault';
import { HOUR_MS, timeOf } from '../time';
import type { Answer } from './feed';
import type { ListOrder, ListShape } from './listShape';
import { MAX_RECENT_PAGES } from './listShape';
import { pageKey } from './pages';
import type { Lane, Reader } from './reader';
import type { Coverage, Follower, PolledRecord, Show, Source, Start } from './source';
import type { LanePlan, SavedLanes, Step, Walk } from './walk';
import { coverageOf, resumeWalk } from './walk';

export interface SweepPlan<R> {
	request: ListRequest<R>;
	/**
	 * For an event that an old record can have too: how many pages of the newest are likeliest to.
	 * Without it only new records matter.
	 */
	recentPages?: number;
	/** False for a list whose records join it long after they were created. */
	isOrderedByCreation?: false;
	/** The id of a fairly new record, from which a first reading can reach the newest ones early. */
	landmark?: (api: Sender, now: number) => Promise<string | undefined>;
}

interface SavedSweep extends SavedLanes {
	order?: ListOrder;
	/** Sealed. */
	lastPages?: string;
}

const RECENT_MINUTES = 7;
/** A record that is listed late may be a little way from the new end. */
const LATE_PAGES = 2;
/** The rest between sweeps that only confirm that nothing new was out of order. */
const CONFIRMING_MINUTES = 60;
/** A sweep behind quicker looks is slow by design, so its place is worth saving only much later. */
const SPARE_GRACE_MS = 11 * HOUR_MS;
const LANDMARK = 'landmark';

class SweepFollower<R extends PolledRecord> implements Follower<R> {
	private readonly walks: Record<'all' | 'newEnd' | 'recent' | 'likely', Walk>;
	private shape?: ListShape;
	private landmark?: Place;
	/** A newcomer that joined a sweep here has seen everything once the next sweep gets here. */
	private joinedAt?: string;
	private hasComeRound = false;

	constructor(
		private readonly plan: SweepPlan<R>,
		private readonly start: Start,
	) {
		this.walks = {
			all: resumeWalk(start, 'all'),
			newEnd: resumeWalk(start, 'newEnd'),
			recent: resumeWalk(start, 'recent'),
			likely: resumeWalk(start, 'likely'),
		};
	}

	lanes(reader: Reader, show: Show<R>): Lane[] {
		if (this.shape !== reader.shape) this.meet(reader.shape);
		const { shape } = reader;
		const { all, newEnd, recent, likely } = this.walks;
		// Any page of the list is worth seeing, whoever read it and why.
		for (const answer of reader.newAnswers) {
			const { topic, reply } = answer as Answer<Page<R> | Failure>;
			if (topic !== LANDMARK && !(reply instanceof Failure)) show(reply.records, answer);
		}
		const take = ({ answer, place }: Step<R>, isSweep = false): void => {
			shape.learn(answer.order, place, answer.reply, isSweep);
			show(answer.reply.records, answer);
		};
		const sweep = (step: Step<R>): void => {
			this.noteRound(step);
			take(step, true);
		};
		const recentPages = (this.plan.recentPages ?? LATE_PAGES) + 1;
		return [
			all.lane(reader, () => this.sweepPlan(shape), sweep),
			newEnd.lane(reader, () => this.newEndPlan(shape), take),
			recent.lane(reader, () => this.recentPlan(shape, recentPages), take),
			this.landmarkLane(
				reader,
				likely.lane(reader, () => this.likelyPlan(), take),
			),
		];
	}

	coverage(): Coverage {
		const { settledAt, underWaySince = Infinity } = coverageOf(this.walks.all);
		const grace = this.shape && this.isSpare(this.shape) ? SPARE_GRACE_MS : 0;
		return { settledAt, hasBaseline: this.hasBaseline, underWaySince: underWaySince + grace };
	}

	save(vault: Vault): SavedSweep {
		const { all, newEnd, recent } = this.walks;
		const order = this.shape?.order;
		return {
			lanes: { all: all.save(vault), newEnd: newEnd.save(vault), recent: recent.save(vault) },
			order,
			lastPages:
				order === 'oldestFirst' ? vault.seal(`${this.shape?.lastPages.join()}`) : undefined,
		};
	}

	private get hasBaseline(): boolean {
		return this.hasComeRound || this.walks.all.lastPassAt !== undefined;
	}

	private meet(shape: ListShape): void {
		const { order, lastPages } = (this.start.saved ?? {}) as SavedSweep;
		const opened = lastPages && this.start.vault.open(lastPages);
		const known = this.shape ?? { order, lastPages: opened ? opened.split(',') : [] };
		shape.recall(known.order, known.lastPages);
		this.shape = shape;
		// After a restart each trigger has a place of its own. They go on from the first to wake.
		const { all } = this.walks;
		const place = shape.sweepUnderWay;
		if (place && place.after !== all.pass?.place?.after) all.pass = undefined;
	}

	private noteRound({ answer, place, isPartial }: Step<R>): void {
		if (isPartial) this.joinedAt ??= place?.after;
		else this.hasComeRound ||= answer.reply.records.some(({ id }) => id === this.joinedAt);
	}

	private isSpare(shape: ListShape): boolean {
		return this.hasBaseline && this.glanceStart(shape, 1) !== undefined;
	}

	private sweepPlan(shape: ListShape): LanePlan<R> {
		const isSpare = this.isSpare(shape);
		const urgency = isSpare ? 'spare' : 'routine';
		return {
			name: 'all',
			urgency: this.hasBaseline ? urgency : 'first',
			everyMinutes: isSpare && !this.plan.recentPages ? CONFIRMING_MINUTES : 0,
			lists: () => [this.plan.request],
			joinAt: shape.sweepUnderWay,
		};
	}

	/** Where the newest pages begin, if that is known. */
	private glanceStart(shape: ListShape, pages: number): Place | undefined {
		if (this.plan.isOrderedByCreation === false) return undefined;
		if (shape.order === 'oldestFirst') return shape.nearEnd(pages);
		return shape.order && {};
	}

	private newEndPlan(shape: ListShape): LanePlan<R> | undefined {
		const start = this.glanceStart(shape, 1);
		return (
			start && {
				name: 'newEnd',
				urgency: 'live',
				lists: () => [this.plan.request],
				start,
				isEnough: ({ records, next }, pages, { from }) =>
					!next?.after ||
					pages >= MAX_RECENT_PAGES ||
					(shape.order === 'newestFirst' && !(timeOf(records.at(-1)?.created_at) >= from)),
			}
		);
	}

	private recentPlan(shape: ListShape, most: number): LanePlan<R> | undefined {
		const start = this.glanceStart(shape, most);
		return (
			start && {
				name: `recent${most}`,
				urgency: 'due',
				everyMinutes: RECENT_MINUTES,
				lists: () => [this.plan.request],
				start,
				isEnough: ({ next }, pages) => !next?.after || pages >= most,
			}
		);
	}

	private likelyPlan(): LanePlan<R> {
		return {
			name: 'likely',
			urgency: 'first',
			lists: () => [this.plan.request],
			start: this.landmark,
			isEnough: ({ next }) => !next?.after,
		};
	}

	/** A list that is oldest first would otherwise show its newest records last. */
	private landmarkLane(reader: Reader, readOn: Lane): Lane {
		return async () => {
			const { landmark } = this.plan;
			const { order, lastPages } = reader.shape;
			if (!landmark || order !== 'oldestFirst' || lastPages.length > 0) return false;
			if (this.walks.likely.lastPassAt !== undefined) return false;
			if (this.landmark) return this.landmark.after !== undefined && (await readOn());

			const answer = await reader.ask(
				{ key: LANDMARK, topic: LANDMARK, urgency: 'first' },
				async (api) => await landmark(api, reader.now()),
			);
			if (!answer) return false;
			// It is only a short cut, for which the client may lack the scope.
			const { reply } = answer;
			if (reply instanceof Failure && reply.kind === 'bug') throw reply;
			this.landmark = { after: reply instanceof Failure ? undefined : reply };
			return true;
		};
	}
}

/**
 * A list with no "since" filter and no specified order, read from end to end again and again. Where
 * its pages show an order of creation, its new end is read at every poll and the sweep slows down.
 */
export function sweep<R extends PolledRecord>(plan: SweepPlan<R>): Source<R> {
	return { feed: pageKey(plan.request), follow: (start) => new SweepFollower(plan, start) };
}
