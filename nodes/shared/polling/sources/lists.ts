import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { stringOf } from '../../api/json';
import type { ListRequest } from '../../api/pages';
import { brokenList, readPage } from '../../api/pages';
import { timestamp } from '../../api/windows';
import type { Position } from '../checkpoint';
import type { Lane, Source } from '../event';
import type { Scan } from '../scan';
import { MINUTE_MS } from '../time';

/** The time that one pass answers for. */
export interface Span {
	now: number;
	/** Everything that could be seen before this has been. */
	from: number;
	isTest: boolean;
}

export interface LanePlan {
	/** Names its progress in the checkpoint. */
	name: string;
	/** By default it makes a pass at every poll. */
	everyMinutes?: number;
	/** The same span must give the same lists, since a pass may be resumed. */
	lists(span: Span): ListRequest[];
}

/** A record may appear five minutes after its timestamp. The rest allows for the clocks. */
const LATE_MS = 7 * MINUTE_MS;
const MAX_CLOCK_SURPRISE_MS = MINUTE_MS;
/** Polls are never exactly a minute apart. */
const SCHEDULE_SLACK_MS = MINUTE_MS / 2;
const LOST_PLACE_STATUSES = [400, 404, 422];

/** Reads lists a page at a time, for one poll. */
export class Pager {
	/** The places reached in this poll, each with the cursors that led there. */
	private readonly reached = new Map<Position, string[]>();

	constructor(private readonly scan: Scan) {}

	/** `next` is absent after the last page. */
	async read(
		request: ListRequest,
		position: Position = {},
	): Promise<{ records: IDataObject[]; next?: Position }> {
		const { after, cursor } = position;
		const resumed = { ...request, query: { ...request.query, starting_after: after } };
		const page = await settle(async () => await readPage(this.scan.api, resumed, cursor));
		if (page instanceof Failure) {
			// Since an earlier poll, the cursor may have expired or the record left the list.
			const isOldPlace = (after ?? cursor) !== undefined && !this.reached.has(position);
			if (!isOldPlace || !LOST_PLACE_STATUSES.includes(page.status ?? 0)) throw page;
			return { records: [], next: cursor ? { after } : {} };
		}
		const { records, nextCursor } = page;
		if (!nextCursor) return { records };

		const trail = this.reached.get(position) ?? [];
		if (trail.includes(nextCursor)) throw brokenList('repeats a page');

		const next = { after: stringOf(records.at(-1)?.id) ?? after, cursor: nextCursor };
		this.reached.set(next, [...trail, nextCursor]);
		return { records, next };
	}
}

/** Makes passes through the plan's lists, at most one new one in a poll. */
export function listLane(
	scan: Scan,
	plan: LanePlan,
	take: (records: IDataObject[], endsPass: boolean) => void = (records) =>
		records.forEach((record) => scan.see(record)),
): Lane {
	const { api } = scan;
	const progress = scan.progressOf(plan.name);
	const pager = new Pager(scan);
	let hasBegunPass = false;

	function hasWork(): boolean {
		if (progress.pass) return true;
		const restedMs = Math.abs(api.now() - (progress.lastPassAt ?? 0));
		return !hasBegunPass && restedMs >= (plan.everyMinutes ?? 0) * MINUTE_MS - SCHEDULE_SLACK_MS;
	}

	return async () => {
		if (!hasWork()) return false;
		const { startedAt, list, position } = progress.pass ?? { startedAt: api.now(), list: 0 };
		const from = progress.settledAt - LATE_MS;
		const lists = plan.lists({ now: startedAt, from, isTest: scan.occasion === 'test' });
		const request = lists[list];
		const { records, next } = request ? await pager.read(request, position) : { records: [] };
		if (!progress.pass) {
			// n8n's clock has been reset, so the pass was planned for the wrong time.
			if (Math.abs(api.now() - startedAt) > MAX_CLOCK_SURPRISE_MS) return true;
			hasBegunPass = true;
		}

		const endsPass = !next && list + 1 >= lists.length;
		take(records, endsPass);
		if (endsPass) {
			// A list that shifts under a pass can hide a record from it, so each span is read twice.
			progress.settledAt = Math.min(progress.lastPassAt ?? progress.settledAt, startedAt);
			progress.lastPassAt = startedAt;
			delete progress.pass;
		} else {
			progress.pass = { startedAt, list: next ? list : list + 1, position: next };
		}
		return hasWork();
	};
}

export function listed(...plans: LanePlan[]): Source {
	return { lanes: (scan) => plans.map((plan) => listLane(scan, plan)) };
}

/** A list with no "since" filter and no known order, read from end to end again and again. */
export function sweep(request: ListRequest): Source {
	return listed({ name: 'all', lists: () => [request] });
}

/** A list that can be filtered to the records whose time, less `slackMs`, is in the span. */
export function listSince(request: ListRequest, filter: string, slackMs = 0): LanePlan['lists'] {
	return ({ from }) => [
		{ ...request, query: { ...request.query, [filter]: timestamp(from - slackMs) } },
	];
}
