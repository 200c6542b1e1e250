import type { Failure } from '../../api/failure';
import type { Vault } from '../../values/vault';
import type { Follower, Priority } from '../sources/source';
import { MINUTE_MS } from '../time';
import type { Cursor, SavedTrack } from './track';
import { Track } from './track';

/** What was read serves the triggers that poll within the minute. Later ones read for themselves. */
const FRESH_MS = 1.5 * MINUTE_MS;

export function isFresh(at: number | undefined): boolean {
	return at !== undefined && Math.abs(Date.now() - at) < FRESH_MS;
}

/** A request that was sent for a trigger, in its own poll or in another's. */
export interface Served {
	at: number;
	priority: Priority;
	/** The lane's name, or what a look was about. */
	topic: string;
	isLook: boolean;
	failure?: Failure;
}

/** How far a trigger has read. */
export interface Coverage {
	/** Whatever is older has been looked for twice. */
	settledAt: number;
	/** Everything has been read at least once. */
	hasBaseline: boolean;
	/** When the oldest pass began that is still going on, and is not slow by design. */
	underWaySince: number;
}

export interface Start {
	since: number;
	/** `since` is a day in the past, so there is something to read in every lane. */
	hasHistory?: boolean;
	/** The trigger's settings are new, and may reach further than the last pass did. */
	isEdited?: boolean;
	lanes?: Record<string, SavedTrack>;
	vault: Vault;
}

/** A trigger as its reader knows it. */
export class Subscriber {
	readonly tracks: Track[];
	/** Since the trigger's last poll. */
	private requests: Served[] = [];
	/** Where its next poll begins, so that every lane has a turn when requests are few. */
	firstStep = 0;
	/** When by n8n's clock its last poll ended. */
	polledAt = 0;

	constructor(
		readonly follower: Follower,
		private readonly start: Start,
		private readonly cursors: Map<string, Cursor>,
	) {
		const { since, lanes, vault } = start;
		const trackOf = (name: string): Track | undefined =>
			this.tracks.find(({ lane }) => lane.name === name);
		this.tracks = follower.lanes.map((lane) => {
			const lastPassAt = lane.startsRested && !start.hasHistory ? since : undefined;
			const saved = lanes?.[lane.name] ?? { settledAt: since, lastPassAt };
			return new Track(lane, saved, () => lane.plan(trackOf));
		});
		for (const track of this.tracks) {
			const pass = lanes?.[track.lane.name]?.pass;
			if (pass) track.resume(pass, cursors, vault);
			track.isDue = start.isEdited === true;
		}
	}

	get served(): readonly Served[] {
		return this.requests;
	}

	serve(request: Omit<Served, 'at'>): void {
		this.forgetStale();
		this.requests.push({ ...request, at: Date.now() });
	}

	forgetStale(): void {
		this.requests = this.requests.filter(({ at }) => isFresh(at));
	}

	endPoll(): void {
		this.requests = [];
		this.polledAt = Date.now();
		for (const track of this.tracks) track.begunAt = undefined;
	}

	coverage(): Coverage {
		const tracks = this.tracks.filter(({ lane }) => !lane.isShortcut);
		const underWay = tracks.filter((track) => track.errands && track.plan()?.priority !== 'spare');
		return {
			settledAt: Math.min(...tracks.map(({ settledAt }) => settledAt)),
			hasBaseline: tracks.every(({ lastPassAt }) => lastPassAt !== undefined),
			underWaySince: Math.min(...underWay.map(({ span }) => span.now)),
		};
	}

	save(): { lanes: Record<string, SavedTrack>; source?: object } {
		const { cursors, start, follower } = this;
		const lanes = this.tracks.map(
			(track) => [track.lane.name, track.save(cursors, start.vault)] as const,
		);
		return { lanes: Object.fromEntries(lanes), source: follower.save?.() };
	}
}
