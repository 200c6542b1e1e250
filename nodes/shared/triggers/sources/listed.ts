import type { ListRequest } from '../../api/pages';
import type { ListEndpoint } from '../../model/endpoint';
import { timestamp } from '../../values/dates';
import type { Lane, LaneProgress, PassPlan, Source, Span, Trigger } from './source';

export interface ListedPlan<R> extends PassPlan<R>, Pick<Lane, 'name' | 'startsRested'> {
	/** Leaves out what a list holds only because it is shared with triggers that want more. */
	keeps?(record: R, span: Span): boolean;
	/** The part in which nearly all events fall. If the whole is long, only this is read at every poll. */
	edge?: (now: number) => Array<ListRequest<R>>;
}

/** From this many pages on, reading the edge saves more than it costs. */
const LONG_PAGES = 3;
const LONG_MINUTES = 5;

function lanesOf<R>(plan: ListedPlan<R>, trigger: Trigger<R>): Array<Lane<R>> {
	const { name, priority, startsRested, edge } = plan;
	const isLong = (whole?: LaneProgress): boolean => !!edge && (whole?.lastPages ?? 0) >= LONG_PAGES;
	const whole: Lane<R> = {
		name,
		startsRested,
		plan(progressOf) {
			if (isLong(progressOf(name))) return { ...plan, everyMinutes: LONG_MINUTES };
			const isFirst = priority === 'routine' && progressOf(name)?.lastPassAt === undefined;
			return isFirst ? { ...plan, priority: 'first' } : plan;
		},
		take: ({ records }, span) =>
			trigger.show(records.filter((record) => plan.keeps?.(record, span) ?? true)),
	};
	if (!edge) return [whole];
	const edgePlan: PassPlan<R> = { priority, lists: ({ now }) => edge(now) };
	const planEdge: Lane<R>['plan'] = (progressOf) =>
		isLong(progressOf(name)) ? edgePlan : undefined;
	return [whole, { ...whole, name: `${name}Edge`, isShortcut: true, plan: planEdge }];
}

/** Records that filters can narrow down, read in one lane or several. */
export function listed<R>(endpoint: ListEndpoint<R>, ...plans: Array<ListedPlan<R>>): Source<R> {
	return {
		list: endpoint.path,
		follow: (trigger) => ({ lanes: plans.flatMap((plan) => lanesOf(plan, trigger)) }),
	};
}

/** A list that can be filtered to the records whose time, less `slackMs`, is in the span. */
export function listSince<R>(
	endpoint: ListEndpoint<R> & { sinceFilter: string },
	slackMs = 0,
): (span: Span) => Array<ListRequest<R>> {
	return ({ from }) => [{ endpoint, query: { [endpoint.sinceFilter]: timestamp(from - slackMs) } }];
}
