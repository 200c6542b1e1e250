import type { ApiAccess } from '../../api/access';
import type { Sender } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import type { Connection } from './connection';
import type { Answer, Feed, Question } from './feed';
import type { ListShape } from './listShape';
import type { Urgency } from './urgency';
import { isQuick, URGENCIES } from './urgency';

/** Asks at most one question, and says whether it had anything to do. */
export type Lane = () => Promise<boolean>;

/** One trigger's turn at a feed. It takes what others have read, and reads the rest for them all. */
export class Reader {
	failure?: Failure;
	private readonly sent: Urgency[] = [];
	private readonly taken = new Set<Answer>();
	private readonly parts = new Map<Urgency, number>();
	private readonly throttled = new Set<Urgency>();
	private readonly refused: Urgency[] = [];

	constructor(
		private readonly connection: Connection,
		private readonly feed: Feed,
		/** What other triggers have read since this one's last turn, oldest first. */
		readonly newAnswers: readonly Answer[],
		private readonly maxRequests: number,
	) {
		connection.clockOffsetMs = newAnswers.at(-1)?.clockOffsetMs ?? connection.clockOffsetMs;
	}

	get access(): ApiAccess {
		return this.connection.access;
	}

	get shape(): ListShape {
		return this.feed.shape;
	}

	now(): number {
		return this.connection.now();
	}

	/** Counts another trigger's answer as one of this poll's, so that many cost no more than one. */
	take(answer: Answer): void {
		this.taken.add(answer);
	}

	/** An answer that was read after the one numbered `after`, or nothing if there is no room to ask. */
	async ask<T>(
		question: Question,
		send: (api: Sender) => Promise<T>,
		after = 0,
	): Promise<Answer<T | Failure> | undefined> {
		const same = this.newAnswers
			.filter((each) => each.key === question.key && each.order > after && !this.taken.has(each))
			// Other triggers could not join a pass that began with another lane's answer.
			.filter(({ opens }) => !question.opens || opens?.lane === question.opens.lane);
		const known = same.find(({ reply }) => !(reply instanceof Failure)) ?? same[0];
		if (known) {
			this.take(known);
			return known as Answer<T | Failure>;
		}
		const { connection, feed } = this;
		const { urgency } = question;
		if (!this.hasRoom(urgency)) return this.refuse(urgency);

		const reply = await settle(async () => await send(connection.sender(feed.name, urgency)));
		if (reply instanceof Failure && reply.kind === 'throttled') {
			this.throttled.add(urgency);
			// Meeting the rate limit after some progress only ends the poll early.
			if (connection.answered + this.newAnswers.length === 0) this.complain(reply);
			return this.refuse(urgency);
		}
		this.sent.push(urgency);
		return feed.add(question, reply, connection.clockOffsetMs);
	}

	/** Of several failures, the one to show is one that will not pass by itself. */
	complain(failure: Failure): void {
		const kind = this.failure?.kind;
		if (kind !== 'refused' && kind !== 'bug') this.failure = failure;
	}

	/**
	 * Lets the lanes take turns until none has anything to do, and returns the one to begin with next
	 * time. A lane that fails sits out the rest of the poll, and holds up no other.
	 */
	async run(lanes: Lane[], first: number, isEnough = (): boolean => false): Promise<number> {
		const running = new Set([...lanes.slice(first), ...lanes.slice(0, first)]);
		const unserved = new Set(running);
		for (let isBusy = true; isBusy && !isEnough();) {
			isBusy = false;
			for (const lane of running) {
				const refusals = this.refused.length;
				const didWork = await settle(lane);
				if (didWork instanceof Failure) this.complain(didWork);
				if (didWork instanceof Failure || this.refused.length > refusals) running.delete(lane);
				if (this.refused.length === refusals) unserved.delete(lane);
				isBusy ||= didWork === true;
			}
		}
		this.reportNeeds();
		const [next] = unserved;
		return next ? lanes.indexOf(next) : 0;
	}

	private hasRoom(urgency: Urgency): boolean {
		const { connection, feed, parts, sent } = this;
		const rank = URGENCIES.indexOf(urgency);
		// The pages of a sweep that were taken from others do not hold up a quick look.
		const taken = [...this.taken].filter(
			(each) => !isQuick(urgency) || URGENCIES.indexOf(each.urgency) <= rank,
		);
		const demand = { feed: feed.name, urgency };
		const part = parts.get(urgency) ?? connection.budget.partOf(connection.account, demand);
		parts.set(urgency, part);
		const alike = [...sent, ...taken.map((each) => each.urgency)].filter(
			(each) => each === urgency,
		);
		return (
			connection.hasTime &&
			!this.throttled.has(urgency) &&
			connection.sent + taken.length < this.maxRequests &&
			alike.length < part
		);
	}

	private refuse(urgency: Urgency): undefined {
		this.refused.push(urgency);
		return undefined;
	}

	private reportNeeds(): void {
		const { budget } = this.connection;
		const feed = this.feed.name;
		for (const urgency of URGENCIES) {
			if (this.refused.includes(urgency)) budget.noteUnmet({ feed, urgency }, this.maxRequests);
			else if (this.sent.includes(urgency)) budget.noteMet({ feed, urgency });
		}
	}
}
