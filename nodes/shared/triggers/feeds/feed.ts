import type { Account } from '../../api/account';
import type { Failure } from '../../api/failure';
import type { Place } from '../../api/pages';
import { DAY_MS } from '../../api/windows';
import { MINUTE_MS } from '../time';
import { ListShape } from './listShape';
import { RequestBudget } from './requestBudget';
import type { Urgency } from './urgency';

/** How a pass began, so that other triggers can make the same one. */
export interface Opening {
	lane: string;
	startedAt: number;
	from: number;
	place?: Place;
}

/** What is asked of the API. */
export interface Question {
	/** The same for all who would send the same request. */
	key: string;
	urgency: Urgency;
	/** The lane that asked, or the patient whom it asked about. */
	topic?: string;
	opens?: Opening;
}

export interface Answer<T = unknown> extends Question {
	reply: T;
	/** Answers are numbered in the order in which they were read. */
	order: number;
	/** When it was read, by the server's clock. */
	at: number;
	clockOffsetMs: number;
}

/** An answer serves the triggers that poll within the minute, and is then too old to act on. */
const FRESH_MS = 1.5 * MINUTE_MS;
const MAX_ANSWERS = 200;
/** n8n does not say when a workflow is switched off. A trigger that returns later joins again. */
const ABSENT_MS = DAY_MS;

let answersSoFar = 0;

/**
 * The reading of one list for one client, which the triggers that follow it take turns to do. It
 * holds the last minute's answers until each has had them. A trigger that finds none asks the API
 * itself, so losing a feed loses nothing.
 */
export class Feed {
	readonly shape = new ListShape();
	usedAt = Date.now();
	private answers: Answer[] = [];
	private readonly followers = new Map<string, { takenUpTo: number; at: number }>();
	private lastTurn: Promise<unknown> = Promise.resolve();

	constructor(readonly name: string) {}

	/**
	 * Runs `read` once the turns before it have ended, with the answers that came since the trigger's
	 * last turn. A newcomer gets none, since they may be older than what it knows.
	 */
	async takeTurn<T>(
		trigger: string,
		isNewcomer: boolean,
		read: (newAnswers: Answer[]) => Promise<T>,
	): Promise<T> {
		const turn = this.lastTurn.then(async () => {
			this.tidy();
			const takenUpTo = (!isNewcomer && this.followers.get(trigger)?.takenUpTo) || Infinity;
			try {
				return await read(this.answers.filter(({ order }) => order > takenUpTo));
			} finally {
				this.usedAt = Date.now();
				this.followers.set(trigger, { takenUpTo: ++answersSoFar, at: this.usedAt });
				this.tidy();
			}
		});
		this.lastTurn = Promise.allSettled([turn]).then(() => undefined);
		return await turn;
	}

	add<T>(question: Question, reply: T | Failure, clockOffsetMs: number): Answer<T | Failure> {
		const at = Date.now() + clockOffsetMs;
		const answer = { ...question, reply, order: ++answersSoFar, at, clockOffsetMs };
		this.answers.push(answer);
		return answer;
	}

	tidy(): void {
		const now = Date.now();
		let takenByAll = Infinity;
		for (const [trigger, { takenUpTo, at }] of this.followers) {
			if (now - at > ABSENT_MS) this.followers.delete(trigger);
			else takenByAll = Math.min(takenByAll, takenUpTo);
		}
		this.answers = this.answers
			.filter(({ order }) => order > takenByAll)
			.filter(({ at, clockOffsetMs }) => Math.abs(now + clockOffsetMs - at) < FRESH_MS)
			.slice(-MAX_ANSWERS);
	}
}

const feeds = new Map<string, Feed>();
const budgets = new Map<string, { budget: RequestBudget; usedAt: number }>();

/** Drops the feeds and budgets that nobody has used since a time, and the others' old answers. */
export function forgetFeeds(unusedSince: number): void {
	for (const store of [feeds, budgets]) {
		for (const [key, { usedAt }] of store) if (usedAt < unusedSince) store.delete(key);
	}
	for (const feed of feeds.values()) feed.tidy();
}

/** Credentials share a feed only if they are the same in all that decides what they may read. */
export function feedFor({ fingerprint }: Account, name: string): Feed {
	forgetFeeds(Date.now() - ABSENT_MS);
	const key = `${fingerprint} ${name}`;
	const feed = feeds.get(key) ?? new Feed(name);
	feeds.set(key, feed);
	return feed;
}

export function budgetFor({ clientKey }: Account): RequestBudget {
	const budget = budgets.get(clientKey)?.budget ?? new RequestBudget();
	budgets.set(clientKey, { budget, usedAt: Date.now() });
	return budget;
}
