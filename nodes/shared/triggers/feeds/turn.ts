import type { Sender } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import { readOn } from '../sources/pages';
import type { LookQueue, Priority } from '../sources/source';
import { PRIORITIES } from '../sources/source';
import { MINUTE_MS } from '../time';
import { FLOOR } from './budget';
import type { Connection } from './connection';
import type { Reader } from './reader';
import type { Served, Subscriber } from './subscriber';
import { isFresh } from './subscriber';
import type { Cursor, Track } from './track';
import { FAR_BEHIND_MS } from './track';

const MAX_CLOCK_SURPRISE_MS = MINUTE_MS;
const NO_ROOM = Symbol('no room');

/** Sends at most one request, and says whether it had anything to do. */
type Step = () => Promise<boolean | typeof NO_ROOM>;

function isQuick(priority: Priority): boolean {
	return priority === 'live' || priority === 'due';
}

/** One poll's reading. What other triggers have read for it counts, so many cost no more than one. */
export class ReadingTurn {
	private readonly byOthers: readonly Served[];
	private readonly isCrowded: boolean;
	private readonly failures: Failure[] = [];
	private readonly cutShort = new Set<Priority>();
	private readonly throttled = new Set<Priority>();
	/** Their places came in this poll, so they cannot have expired. */
	private readonly moved = new Set<Cursor | undefined>();

	constructor(
		private readonly reader: Reader,
		private readonly subscriber: Subscriber,
		private readonly connection: Connection,
		private readonly maxRequests: number,
	) {
		subscriber.forgetStale();
		this.byOthers = [...subscriber.served];
		this.isCrowded = connection.budget.isCrowded(connection.account);
		if (this.byOthers.length === 0) reader.clockOffsetMs = connection.clockOffsetMs;
		connection.clockOffsetMs = reader.clockOffsetMs ?? connection.clockOffsetMs;
	}

	/** Lets the lanes take turns until none has anything to do. One that fails holds up no other. */
	async read(isEnough = (): boolean => false): Promise<Failure | undefined> {
		const { reader, subscriber, connection } = this;
		const looks = (): Served[] => subscriber.served.filter(({ isLook }) => isLook);
		const queues = (await subscriber.follower.looks?.({ api: connection.access, looks })) ?? [];
		const steps: Step[] = [
			...subscriber.tracks.map((track) => async () => await this.readPage(track)),
			...queues.map((queue) => async () => await this.look(queue)),
		];
		const { firstStep } = subscriber;
		const running = new Set([...steps.slice(firstStep), ...steps.slice(0, firstStep)]);
		const unserved = new Set(running);
		for (let isBusy = true; isBusy && !isEnough() && reader.subscribers.has(subscriber);) {
			isBusy = false;
			for (const step of running) {
				const outcome = await settle(step);
				if (outcome instanceof Failure) this.failures.push(outcome);
				if (outcome instanceof Failure || outcome === NO_ROOM) running.delete(step);
				if (outcome !== NO_ROOM) unserved.delete(step);
				isBusy ||= outcome === true;
			}
		}
		const [next] = unserved;
		subscriber.firstStep = next ? steps.indexOf(next) : 0;
		return this.end();
	}

	private async readPage(track: Track): ReturnType<Step> {
		const { reader, subscriber } = this;
		const plan = track.plan();
		if (!plan) track.errands = undefined;
		const hasFailed = subscriber.served.some(
			(each) => each.topic === track.lane.name && each.failure,
		);
		if (!plan || hasFailed) return false;

		const isNew = !track.errands;
		if (isNew && (isFresh(track.begunAt) || !track.hasRested(reader.now(), plan, this.isCrowded)))
			return false;
		const isCatchingUp = isQuick(plan.priority) && reader.now() - track.from > FAR_BEHIND_MS;
		const priority = isCatchingUp && !track.lane.isShortcut ? 'first' : plan.priority;
		if (isNew && !this.hasRoom(priority)) return NO_ROOM;
		const plannedAt = reader.now();
		if (isNew) reader.beginPass(track, plan);

		const [[key, errand] = []] = track.errands ?? [];
		if (!key || !errand) {
			reader.endPasses();
			return isNew || !track.errands;
		}
		const cursor = reader.cursors.get(key) ?? { place: plan.start, pages: 0 };
		const reply = await this.send(
			priority,
			async (api) => await readOn(api, errand.request, cursor.place, !this.moved.has(cursor)),
		);
		// If n8n's clock has been reset, the pass was planned for the wrong time.
		const isMistimed = isNew && Math.abs(reader.now() - plannedAt) > MAX_CLOCK_SURPRISE_MS;
		if (isMistimed) reader.abandonPass(key);
		if (reply === NO_ROOM) return NO_ROOM;
		if (isMistimed) return true;

		const isEnough =
			!(reply instanceof Failure) && !!plan.isEnough?.(reply, cursor.pages + 1, track.span);
		reader.showPage(key, cursor, reply, { priority, isEnough });
		this.moved.add(reader.cursors.get(key));
		return true;
	}

	private async look(queue: LookQueue): ReturnType<Step> {
		const look = queue();
		if (!look) return false;
		const reply = await this.send(look.priority, async (api) => await look.send(api));
		if (reply === NO_ROOM) return NO_ROOM;
		look.take?.(reply);
		this.reader.showLook(look, reply);
		return true;
	}

	private async send<T>(
		priority: Priority,
		request: (api: Sender) => Promise<T>,
	): Promise<T | Failure | typeof NO_ROOM> {
		const { reader, connection, subscriber } = this;
		if (!this.hasRoom(priority)) return NO_ROOM;
		const api = connection.sender({ list: reader.list, priority });
		const reply = await settle(async () => await request(api));
		reader.clockOffsetMs = connection.clockOffsetMs;
		if (!(reply instanceof Failure && reply.kind === 'throttled')) return reply;

		this.throttled.add(priority);
		this.cutShort.add(priority);
		// Meeting the rate limit after some progress only ends the poll early.
		if (connection.sent + subscriber.served.length === 0) this.failures.push(reply);
		return NO_ROOM;
	}

	private hasRoom(priority: Priority): boolean {
		const { connection, reader, subscriber } = this;
		// The pages of a sweep that others have read do not hold up a quick look.
		const taken = this.byOthers.filter((each) => !isQuick(priority) || isQuick(each.priority));
		const { budget, account } = connection;
		const [demand, got] = [{ list: reader.list, priority }, this.count(priority)];
		// The allowance is the list's, so it also pays for passes that this trigger is not in.
		const used = Math.max(got, budget.sentSince(subscriber.polledAt, demand));
		const hasRoom =
			connection.hasTime &&
			!this.throttled.has(priority) &&
			connection.sent + taken.length < this.maxRequests &&
			(got < FLOOR || used < budget.allowance(account, demand));
		if (!hasRoom) this.cutShort.add(priority);
		return hasRoom;
	}

	private count(priority: Priority, requests = this.subscriber.served): number {
		return requests.filter((each) => each.priority === priority).length;
	}

	/** Reports the list's needs. Of several failures, it returns one that will not pass by itself. */
	private end(): Failure | undefined {
		const { connection, subscriber, maxRequests } = this;
		for (const priority of PRIORITIES) {
			const [demand, got] = [{ list: this.reader.list, priority }, this.count(priority)];
			if (this.cutShort.has(priority)) connection.budget.noteUnmet(demand, got, maxRequests);
			else if (got > this.count(priority, this.byOthers)) connection.budget.noteMet(demand);
		}
		const failures = [
			...subscriber.served.flatMap(({ failure }) => failure ?? []),
			...this.failures,
		];
		subscriber.endPoll();
		return failures.find(({ kind }) => kind === 'refused' || kind === 'bug') ?? failures.at(-1);
	}
}
