import type { Sender } from '../../api/client';
import { Failure } from '../../api/failure';
import type { ListRequest, Place } from '../../api/pages';
import { timeOf } from '../time';
import type { ListOrder } from './listShape';
import { ListShape, MAX_RECENT_PAGES } from './listShape';
import { listKey } from './pages';
import type { Follower, Lane, Look, PassPlan, PolledRecord, Source, Trigger } from './source';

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

interface SavedShape {
	order?: ListOrder;
	/** Sealed. */
	lastPages?: string;
}

const RECENT_MINUTES = 7;
/** A record that is listed late may be a little way from the new end. */
const LATE_PAGES = 2;
/** The rest between sweeps that only confirm that nothing new was out of order. */
const CONFIRMING_MINUTES = 60;

function follow<R extends PolledRecord>(plan: SweepPlan<R>, trigger: Trigger<R>): Follower {
	const shape = trigger.shared(ListShape);
	const saved: SavedShape = trigger.saved ?? {};
	const opened = saved.lastPages && trigger.vault.open(saved.lastPages);
	shape.recall(saved.order, opened ? opened.split(',') : []);

	const lists = (): Array<ListRequest<R>> => [plan.request];
	const take: Lane<R>['take'] = (page, _span, place) => {
		shape.learn(page, place);
		trigger.show(page.records);
	};
	/** Where the newest pages begin, if that is known. */
	const newest = (pages: number): Place | undefined => {
		if (plan.isOrderedByCreation === false) return undefined;
		return shape.order === 'oldestFirst' ? shape.nearEnd(pages) : shape.order && {};
	};
	const shortcut = (
		name: string,
		startOf: () => Place | undefined,
		pass: Omit<PassPlan<R>, 'lists'>,
	): Lane<R> => ({
		name,
		isShortcut: true,
		plan: () => startOf() && { ...pass, lists, start: startOf() },
		take,
	});

	const all: Lane<R> = {
		name: 'all',
		plan(progressOf) {
			if (progressOf('all')?.lastPassAt === undefined) return { priority: 'first', lists };
			if (!newest(1)) return { priority: 'routine', lists };
			return { priority: 'spare', lists, everyMinutes: plan.recentPages ? 0 : CONFIRMING_MINUTES };
		},
		take,
	};
	const newEnd = shortcut('newEnd', () => newest(1), {
		priority: 'live',
		isEnough: ({ records, next }, pages, { from }) =>
			!next?.after ||
			pages >= MAX_RECENT_PAGES ||
			(shape.order === 'newestFirst' && !(timeOf(records.at(-1)?.created_at) >= from)),
	});
	const recentPages = (plan.recentPages ?? LATE_PAGES) + 1;
	const recent = shortcut(`recent${recentPages}`, () => newest(recentPages), {
		priority: 'due',
		everyMinutes: RECENT_MINUTES,
		isEnough: ({ next }, pages) => !next?.after || pages >= recentPages,
	});

	// A list that is oldest first would otherwise show its newest records last.
	const seeksEnd = (): boolean => shape.order === 'oldestFirst' && shape.lastPages.length === 0;
	const likely = shortcut(
		'likely',
		() => (seeksEnd() && shape.landmark?.after ? shape.landmark : undefined),
		{ priority: 'first', everyMinutes: CONFIRMING_MINUTES, isEnough: ({ next }) => !next?.after },
	);
	const findLandmark: Look<string | undefined> = {
		topic: 'landmark',
		priority: 'first',
		send: async (api) => await plan.landmark?.(api, trigger.now()),
		take(reply) {
			// It is only a short cut, for which the client may lack the scope.
			if (reply instanceof Failure && reply.kind === 'bug') throw reply;
			shape.landmark = { after: reply instanceof Failure ? undefined : reply };
		},
	};

	return {
		lanes: [all, newEnd, recent, likely],
		looks: () => [
			() => (plan.landmark && seeksEnd() && !shape.landmark ? findLandmark : undefined),
		],
		save: (): SavedShape => ({
			order: shape.order,
			lastPages:
				shape.order === 'oldestFirst' ? trigger.vault.seal(shape.lastPages.join()) : undefined,
		}),
	};
}

/**
 * A list with no "since" filter and no specified order, read from end to end again and again. Where
 * its pages show an order of creation, its new end is read at every poll and the sweep slows down.
 */
export function sweep<R extends PolledRecord>(plan: SweepPlan<R>): Source<R> {
	return { list: listKey(plan.request), follow: (trigger) => follow(plan, trigger) };
}
