import type { Page, Place } from '../../api/pages';
import { timeOf } from '../time';

export type ListOrder = 'oldestFirst' | 'newestFirst';

/** The most pages at a list's new end that a trigger can ask to have read often. */
export const MAX_RECENT_PAGES = 30;

/** So many neighbours with different times of creation must be seen, and nearly all must agree. */
const FEWEST_PAIRS = 20;
const AGREEING_PART = 0.9;
/** Older evidence fades, so that a change of order is noticed. */
const MOST_PAIRS = 2000;

/**
 * What the pages of a list with no specified order have shown of it. This only says where to look
 * first: a sweep reads everything whatever it says.
 */
export class ListShape {
	/** The ids after which the last pages begin, in the list's order. '' is the list's beginning. */
	lastPages: string[] = [];
	/** Where a fairly new record stands. It is empty if there proved to be none. */
	landmark?: Place;
	private hasOnePage = false;
	private rising = 0;
	private falling = 0;
	/** Each trigger of the list shows the same page, which counts once. */
	private readonly learnt = new WeakSet<object>();

	get order(): ListOrder | undefined {
		const pairs = this.rising + this.falling;
		if (pairs < FEWEST_PAIRS || this.hasOnePage) return undefined;
		if (this.rising >= pairs * AGREEING_PART) return 'oldestFirst';
		return this.falling >= pairs * AGREEING_PART ? 'newestFirst' : undefined;
	}

	/** Where a list that is oldest first has about this many pages left. */
	nearEnd(pages: number): Place | undefined {
		const after = this.lastPages.at(-pages) ?? this.lastPages[0];
		return after === undefined ? undefined : { after: after || undefined };
	}

	/** Takes what a trigger saved before a restart, unless more is known already. */
	recall(order: ListOrder | undefined, lastPages: string[]): void {
		if (this.lastPages.length === 0) this.lastPages = lastPages;
		if (this.rising + this.falling > 0) return;
		if (order) this[order === 'oldestFirst' ? 'rising' : 'falling'] = FEWEST_PAIRS;
	}

	learn(page: Page<{ created_at?: string | null }>, place: Place | undefined): void {
		if (this.learnt.has(page)) return;
		this.learnt.add(page);
		const { records, next } = page;
		this.weigh(records.map(({ created_at }) => timeOf(created_at)));
		if (!place?.after && !place?.cursor) this.hasOnePage = !next;

		if (!next) this.reachEnd(place);
		// The record is gone that the place was named after.
		else if (!next.after) this.lastPages = this.lastPages.filter((id) => id !== place?.after);
	}

	private weigh(times: number[]): void {
		for (const [index, time] of times.entries()) {
			const before = times[index - 1] ?? NaN;
			if (time > before) this.rising++;
			if (time < before) this.falling++;
		}
		if (this.rising + this.falling < MOST_PAIRS) return;
		this.rising /= 2;
		this.falling /= 2;
	}

	private reachEnd(place: Place = {}): void {
		const starts: string[] = [];
		for (let each: Place | undefined = place; each; each = each.previous) {
			starts.unshift(each.after ?? '');
			if (starts.length > MAX_RECENT_PAGES) break;
		}
		const known = this.lastPages.indexOf(starts[0] ?? '');
		// A reading that was resumed near the end shows fewer pages than are known.
		if (known < 0 && starts[0] !== '' && starts.length < this.lastPages.length) return;
		const earlier = this.lastPages.slice(0, Math.max(0, known));
		this.lastPages = [...earlier, ...starts].slice(-MAX_RECENT_PAGES - 1);
	}
}
