import type { ListRequest } from '../../api/pages';
import type { ListEndpoint } from '../../model/endpoint';
import { timestamp } from '../../values/dates';
import type { Source } from './source';
import type { LanePlan, Span, Step, Walk } from './walk';
import { coverageOf, resumeWalk } from './walk';

export interface ListedPlan<R> extends LanePlan<R> {
	/** It reads only what has changed, of which there is nothing when the trigger starts. */
	startsRested?: true;
	/** Leaves out what a list holds only because it is shared with triggers that want more. */
	keeps?(record: R, span: Span): boolean;
	/** The part in which nearly all events fall. If the whole is long, only this is read at every poll. */
	edge?: (now: number) => Array<ListRequest<R>>;
}

/** From this many pages on, reading the edge saves more than it costs. */
const LONG_PAGES = 3;
const LONG_MINUTES = 5;

function edgePlan<R>({ name, urgency, edge }: ListedPlan<R>, walk: Walk): LanePlan<R> | undefined {
	if (!edge || walk.lastPages < LONG_PAGES) return undefined;
	return { name: `${name} edge`, urgency, lists: ({ now }) => edge(now) };
}

function wholePlan<R>(plan: ListedPlan<R>, walk: Walk): LanePlan<R> {
	if (edgePlan(plan, walk)) return { ...plan, everyMinutes: LONG_MINUTES };
	const isFirst = walk.lastPassAt === undefined && plan.urgency === 'routine';
	return isFirst ? { ...plan, urgency: 'first' } : plan;
}

/** Records that filters can narrow down, read in one lane or several. */
export function listed<R>(endpoint: ListEndpoint<R>, ...plans: Array<ListedPlan<R>>): Source<R> {
	return {
		feed: endpoint.path,
		follow(start) {
			const lanes = plans.map((plan) => ({
				plan,
				walk: resumeWalk(start, plan.name),
				// It only finds events sooner, so it is not saved and settles nothing.
				edgeWalk: resumeWalk(start, 'edge'),
			}));
			for (const { plan, walk } of lanes) if (plan.startsRested) walk.lastPassAt ??= start.since;
			return {
				lanes: (reader, show) =>
					lanes.flatMap(({ plan, walk, edgeWalk }) => {
						const take = ({ answer, span }: Step<R>): void =>
							show(
								answer.reply.records.filter((record) => plan.keeps?.(record, span) ?? true),
								answer,
							);
						const [whole, edge] = [wholePlan(plan, walk), edgePlan(plan, walk)];
						return [walk.lane(reader, () => whole, take), edgeWalk.lane(reader, () => edge, take)];
					}),
				coverage: () => coverageOf(...lanes.map(({ walk }) => walk)),
				save: (vault) => ({
					lanes: Object.fromEntries(lanes.map(({ plan, walk }) => [plan.name, walk.save(vault)])),
				}),
			};
		},
	};
}

/** A list that can be filtered to the records whose time, less `slackMs`, is in the span. */
export function listSince<R>(
	endpoint: ListEndpoint<R> & { sinceFilter: string },
	slackMs = 0,
): (span: Span) => Array<ListRequest<R>> {
	return ({ from }) => [{ endpoint, query: { [endpoint.sinceFilter]: timestamp(from - slackMs) } }];
}
