import type { ListRequest, Page, Place } from '../../api/pages';
import type { Vault } from '../../values/vault';
import { MINUTE_MS } from '../time';
import type { Answer } from './feed';
import { askForPage, pageKey } from './pages';
import type { Lane, Reader } from './reader';
import type { Coverage, Start } from './source';
import type { Urgency } from './urgency';

/** The time that one pass answers for. */
export interface Span {
	now: number;
	/** Everything that could be seen before this has been. */
	from: number;
}

export interface LanePlan<R> {
	/** Names its progress in the saved state, and the passes that triggers can share. */
	name: string;
	urgency: Urgency;
	/** By default it makes a pass at every poll. */
	everyMinutes?: number;
	/** The same span must give the same lists, since a pass may be resumed or shared. */
	lists(span: Span): Array<ListRequest<R>>;
	/** Where a pass begins, if not at the beginning. */
	start?: Place;
	/** Another trigger's sweep stands here. Going on with it brings the two into step. */
	joinAt?: Place;
	/** Ends a pass before its list does. */
	isEnough?(page: Page<R>, pages: number, span: Span): boolean;
}

/** One reading of all of a lane's lists, which may take many polls. */
interface Pass {
	startedAt: number;
	from: number;
	list: number;
	pages: number;
	place?: Place;
	/** It left out the beginning, so it settles nothing. */
	isPartial?: boolean;
}

export interface SavedWalk {
	/** When the pass before the last began. Whatever is older has been looked for twice. */
	settledAt: number;
	/** When the last finished pass began. */
	lastPassAt?: number;
	/** With the sealed id of the last record read. A cursor may expire, or hold a patient's details. */
	pass?: Omit<Pass, 'place'> & { after?: string };
}

export interface Step<R> {
	answer: Answer<Page<R>>;
	/** Where the page was read. */
	place?: Place;
	span: Span;
	endsPass: boolean;
	isPartial?: boolean;
}

/** A record may appear five minutes after its timestamp. The rest allows for the clocks. */
const LATE_MS = 7 * MINUTE_MS;
/** Spans begin on round times, so that triggers come to ask for the same ones. */
export const SPAN_GRAIN_MS = 10 * MINUTE_MS;
const MAX_CLOCK_SURPRISE_MS = MINUTE_MS;
/** Polls are never exactly a minute apart. */
const SCHEDULE_SLACK_MS = MINUTE_MS / 4;
/** Among many triggers one always polls as the slack begins, so it must be a small part of a rest. */
const MAX_SLACK_SHARE = 1 / 16;

/** A trigger's passes through one lane's lists. */
export class Walk {
	settledAt: number;
	lastPassAt?: number;
	pass?: Pass;
	/** How many requests the last whole pass took. It is not saved. */
	lastPages = 0;
	/** The last pass was partial. A trigger that cannot keep step must still read the beginning. */
	private owesWholePass = false;

	constructor(saved: SavedWalk | undefined, since: number, vault: Vault) {
		this.settledAt = saved?.settledAt ?? since;
		this.lastPassAt = saved?.lastPassAt;
		if (!saved?.pass) return;
		const { after, ...pass } = saved.pass;
		this.pass = { ...pass, place: { after: after && vault.open(after) } };
	}

	save(vault: Vault): SavedWalk {
		const { settledAt, lastPassAt } = this;
		if (!this.pass) return { settledAt, lastPassAt };
		const { place, ...pass } = this.pass;
		const after = place?.after && vault.seal(place.after);
		return { settledAt, lastPassAt, pass: { ...pass, after } };
	}

	/** Makes at most one new pass in a poll: another trigger's where it will do, or else its own. */
	lane<R>(
		reader: Reader,
		planOf: () => LanePlan<R> | undefined,
		take: (step: Step<R>) => void,
	): Lane {
		let hasBegunPass = false;
		let lastOrder: number | undefined;

		return async () => {
			const plan = planOf();
			const isNew = !this.pass;
			if (!plan || (isNew && hasBegunPass)) return false;
			const shared = isNew ? this.sharedPass(reader, plan, lastOrder) : undefined;
			const pass = this.pass ?? shared?.pass ?? this.ownPass(reader.now(), plan);
			if (!pass) return false;

			const { startedAt, from, list, place, isPartial } = pass;
			const span = { now: startedAt, from };
			const lists = plan.lists(span);
			const request = lists[list];
			let next: Place | undefined;
			if (request) {
				const opens = isNew && !isPartial ? { lane: plan.name, startedAt, from, place } : undefined;
				const question = { urgency: plan.urgency, topic: plan.name, opens };
				const after = shared ? shared.order - 1 : isNew ? undefined : lastOrder;
				const answer = await askForPage(reader, request, place, question, after);
				if (!answer) return false;
				// n8n's clock has been reset, so the pass was planned for the wrong time.
				const surpriseMs = Math.abs(reader.now() - startedAt);
				if (isNew && !shared && surpriseMs > MAX_CLOCK_SURPRISE_MS) return true;

				lastOrder = answer.order;
				next = plan.isEnough?.(answer.reply, pass.pages + 1, span) ? undefined : answer.reply.next;
				const endsPass = !next && list + 1 >= lists.length;
				take({ answer, place, span, endsPass, isPartial });
			}
			hasBegunPass ||= isNew && !isPartial;
			this.pass = { ...pass, list: next ? list : list + 1, pages: pass.pages + 1, place: next };
			if (this.pass.list >= lists.length) this.finish(this.pass);
			return true;
		};
	}

	private get from(): number {
		return Math.floor((this.settledAt - LATE_MS) / SPAN_GRAIN_MS) * SPAN_GRAIN_MS;
	}

	/** The latest pass that another trigger began with the very request that this one would send. */
	private sharedPass<R>(
		{ newAnswers }: Reader,
		plan: LanePlan<R>,
		after = 0,
	): { pass: Pass; order: number } | undefined {
		for (const { opens, key, order } of newAnswers.toReversed()) {
			if (opens?.lane !== plan.name || order <= after) continue;
			const { startedAt, place } = opens;
			const from = Math.min(opens.from, this.from);
			const [first] = plan.lists({ now: startedAt, from });
			if (first && pageKey(first, place) === key) {
				return { pass: { startedAt, from, list: 0, pages: 0, place }, order };
			}
		}
		return undefined;
	}

	private ownPass<R>(now: number, plan: LanePlan<R>): Pass | undefined {
		const { everyMinutes = 0, start, joinAt } = plan;
		const restedMs = Math.abs(now - (this.lastPassAt ?? 0));
		const restMs = everyMinutes * MINUTE_MS;
		if (restedMs < restMs - Math.min(SCHEDULE_SLACK_MS, restMs * MAX_SLACK_SHARE)) return undefined;
		const pass = { startedAt: now, from: this.from, list: 0, pages: 0 };
		if (joinAt && !this.owesWholePass) return { ...pass, place: joinAt, isPartial: true };
		return { ...pass, place: start };
	}

	private finish({ startedAt, pages, isPartial }: Pass): void {
		this.pass = undefined;
		this.owesWholePass = isPartial === true;
		if (isPartial) return;
		// A list that shifts under a pass can hide a record from it, so each span is read twice.
		this.settledAt = Math.min(this.lastPassAt ?? this.settledAt, startedAt);
		this.lastPassAt = startedAt;
		this.lastPages = pages;
	}
}

export function coverageOf(...walks: Walk[]): Coverage {
	return {
		settledAt: Math.min(...walks.map(({ settledAt }) => settledAt)),
		hasBaseline: walks.every(({ lastPassAt }) => lastPassAt !== undefined),
		underWaySince: Math.min(...walks.map(({ pass }) => pass?.startedAt ?? Infinity)),
	};
}

/** The part of a saved state that every source with lanes has. */
export interface SavedLanes {
	lanes?: Record<string, SavedWalk>;
}

export function resumeWalk({ saved, since, vault }: Start, name: string): Walk {
	return new Walk((saved as SavedLanes | undefined)?.lanes?.[name], since, vault);
}
