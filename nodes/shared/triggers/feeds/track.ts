import type { ListRequest, Place } from '../../api/pages';
import { DAY_MS } from '../../api/windows';
import type { Vault } from '../../values/vault';
import { shortHash } from '../hashes';
import { listKey } from '../sources/pages';
import type { Lane, LaneProgress, PassPlan, Span } from '../sources/source';
import { MINUTE_MS } from '../time';

/** A record may appear five minutes after its timestamp. The rest allows for the clocks. */
export const LATE_MS = 7 * MINUTE_MS;
/** Polls are never exactly a minute apart. */
const SCHEDULE_SLACK_MS = MINUTE_MS / 4;
/** Among many triggers one always polls as the slack begins, so it must be a small part of a rest. */
const MAX_SLACK_SHARE = 1 / 16;
/** Sweeps take a poll to give way, so among them a live pass begins early to end on time. */
const CROWDED_REST_PART = 3 / 4;
/** A trigger that is this far behind has much to read, and must not hold up others. */
export const FAR_BEHIND_MS = DAY_MS;

/** Where the reader stands in one list of a lane. */
export interface Cursor {
	place?: Place;
	pages: number;
}

/** A list that a pass has yet to read. */
export interface Errand {
	request: ListRequest;
	/** The trigger has seen every page before the cursor. */
	isInStep?: boolean;
	/** It joined in mid-list after this record, and has seen all once the cursor comes round to it. */
	joinedAt?: string;
}

export interface SavedTrack {
	/** When the pass before the last began. Whatever is older has been looked for twice. */
	settledAt: number;
	/** When the last finished pass began. */
	lastPassAt?: number;
	/**
	 * With a hash of the list at which it stands, and the sealed id of the last record read. The
	 * API's own cursor may expire, or hold a patient's details.
	 */
	pass?: Span & { list: string; pages: number; after?: string };
}

/** How far one trigger has come in one lane. */
export class Track implements LaneProgress {
	settledAt: number;
	lastPassAt?: number;
	lastPages = 0;
	/** Of the pass that is under way, or else of the last. */
	span: Span = { now: 0, from: 0 };
	keys = new Set<string>();
	/** What is left of the pass, if one is under way. */
	errands?: Map<string, Errand>;
	pages = 0;
	/** When by n8n's clock a pass began, if one has since the trigger's last poll. */
	begunAt?: number;
	/** Its next pass need not wait for the rest to end. */
	isDue = false;

	constructor(
		readonly lane: Lane,
		{ settledAt, lastPassAt }: SavedTrack,
		readonly plan: () => PassPlan<unknown> | undefined,
	) {
		this.settledAt = settledAt;
		this.lastPassAt = lastPassAt;
	}

	get from(): number {
		return this.settledAt - LATE_MS;
	}

	/** Names the cursor, which all who read this list in this lane share. */
	keyOf(request: ListRequest): string {
		return this.lane.name + listKey(request);
	}

	hasRested(now: number, plan: PassPlan<unknown>, isCrowded: boolean): boolean {
		const part = isCrowded && plan.priority === 'live' ? CROWDED_REST_PART : 1;
		const restMs = (plan.everyMinutes ?? 0) * MINUTE_MS * part;
		const slackMs = Math.min(SCHEDULE_SLACK_MS, restMs * MAX_SLACK_SHARE);
		return this.isDue || Math.abs(now - (this.lastPassAt ?? 0)) >= restMs - slackMs;
	}

	begin(span: Span): void {
		this.open(span);
		this.begunAt = Date.now();
		this.isDue = false;
		this.lane.begin?.(span);
	}

	join({ span, keys, errands = new Map<string, Errand>() }: Track): void {
		const left = [...errands].map(([key, errand]) => [key, { ...errand }] as const);
		Object.assign(this, { span, keys, errands: new Map(left), pages: 0 });
	}

	/** Takes a saved pass up again, unless an edit has changed its lists. */
	resume(pass: NonNullable<SavedTrack['pass']>, cursors: Map<string, Cursor>, vault: Vault): void {
		const errands = this.open({ now: pass.now, from: pass.from });
		for (const [key, errand] of errands) {
			if (shortHash(key) !== pass.list) {
				errands.delete(key);
				continue;
			}
			const after = pass.after && vault.open(pass.after);
			if (after && !cursors.has(key)) cursors.set(key, { place: { after }, pages: pass.pages });
			errand.isInStep = !!after && cursors.get(key)?.place?.after === after;
			this.pages = pass.pages;
			return;
		}
		this.errands = undefined;
	}

	endIfDone(): void {
		if (this.errands?.size !== 0 || this.lane.isBusy?.()) return;
		this.errands = undefined;
		// A list that shifts under a pass can hide a record from it, so each span is read twice.
		this.settledAt = Math.min(this.lastPassAt ?? this.settledAt, this.span.now);
		this.lastPassAt = this.span.now;
		this.lastPages = this.pages;
		this.lane.end?.(this.span);
	}

	save(cursors: Map<string, Cursor>, vault: Vault): SavedTrack {
		const { settledAt, lastPassAt, lane, pages } = this;
		const [[key, errand] = []] = this.errands ?? [];
		if (!key || lane.isShortcut || lane.isBusy) return { settledAt, lastPassAt };
		const id = errand?.isInStep ? cursors.get(key)?.place?.after : undefined;
		const pass = { ...this.span, list: shortHash(key), pages, after: id && vault.seal(id) };
		return { settledAt, lastPassAt, pass };
	}

	private open(span: Span): Map<string, Errand> {
		const requests = this.plan()?.lists(span) ?? [];
		this.span = span;
		this.pages = 0;
		this.errands = new Map(requests.map((request) => [this.keyOf(request), { request }]));
		this.keys = new Set(this.errands.keys());
		return this.errands;
	}
}
