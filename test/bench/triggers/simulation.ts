import type { IDataObject, INodeType } from 'n8n-workflow';

import { noteSentForm } from '../../../nodes/PracticeForms/sentForms';
import { readAccount } from '../../../nodes/shared/api/account';
import { hostCoordination } from '../../../nodes/shared/coordination';
import manifest from '../../../package.json';
import type { ListOrder } from '../../../sandbox/clinic/options';
import { HOUR, MINUTE } from '../../../sandbox/clinic/time';
import { seededRandom } from '../../support/random';
import { FILLING_IN_MS, openPractice } from './day';
import { Site } from './site';
import { Timeline } from './timeline';

const BEGINNING = Date.parse('2027-03-01T08:00:00Z');
const WORK_BEGINS = BEGINNING + 40 * MINUTE;

export interface Scenario {
	order: ListOrder;
	triggers: IDataObject[];
	visitsPerWeek: number;
	workHours: number;
	/** How long the triggers go on polling after the work. */
	afterHours: number;
}

export interface Outcome {
	/** In minutes, by row of the report. An event that never fired has Infinity. */
	delays: Record<string, number[]>;
	repeats: number;
	/** The path of each request that was sent once the work had begun. */
	requests: string[];
	busiestMinute: number;
	refused: number;
	emptyExecutions: number;
}

async function triggerNodes(): Promise<INodeType[]> {
	const files = manifest.n8n.nodes.filter((file) => file.includes('Trigger'));
	const modules = await Promise.all(files.map((file) => import(file.replace('dist', '../../..'))));
	return modules.map((module) => new (Object.values(module.default)[0] as new () => INodeType)());
}

function offers({ description }: INodeType, event: unknown) {
	const { options } = description.properties.find(({ name }) => name === 'event');
	return options.some((option) => 'value' in option && option.value === event);
}

function busiestMinute(times: number[]) {
	let first = 0;
	return times.reduce((most, at, index) => {
		while (times[first] <= at - MINUTE) first++;
		return Math.max(most, index - first + 1);
	}, 0);
}

/** Runs the nodes' own `poll` once a minute, each at a second of its own, as n8n does. */
export async function simulate(scenario: Scenario): Promise<Outcome> {
	const { order, triggers, visitsPerWeek, workHours, afterHours } = scenario;
	const nodes = await triggerNodes();
	const random = seededRandom(Number(process.env.SEED ?? 1));
	const timeline = new Timeline(BEGINNING);
	const happened: Array<{ row: string; key: string; at: number }> = [];
	const fired = new Map<string, number>();
	let repeats = 0;
	let site: Site;

	timeline.at(BEGINNING - MINUTE, () => {
		site = new Site(timeline, order);
		const api = { account: readAccount(site.credentials), coordination: hostCoordination() };
		const day = openPractice(site, random, visitsPerWeek, (id) => noteSentForm(api, id));
		for (const { row, event, perHour, happen } of day) {
			const note = (id: string) => happened.push({ row, key: `${event} ${id}`, at: timeline.now });
			const fillIn = (id: string) =>
				timeline.at(timeline.now + random.int(...FILLING_IN_MS), () =>
					note(site.act.completeForm(id).id),
				);
			for (let count = 0; count < perHour * workHours; count++) {
				const at = WORK_BEGINS + random.int(0, workHours * HOUR);
				timeline.at(at, () => (row === 'ownForms' ? fillIn : note)(happen()));
			}
		}

		const end = WORK_BEGINS + (workHours + afterHours) * HOUR;
		for (const parameters of triggers) {
			const type = nodes.find((node) => offers(node, parameters.event));
			const eventIds = new Set<unknown>();
			site.run(type, parameters, [BEGINNING + random.int(0, MINUTE), end], (item) => {
				if (eventIds.has(item.event_id)) repeats++;
				eventIds.add(item.event_id);
				// The last of the triggers to hear of it counts.
				fired.set(`${item.event} ${item.id}`, timeline.now);
			});
		}
	});
	await timeline.play();
	if (site.errors.length > 0) throw new Error(`A poll failed: ${site.errors[0]}`);

	const delays: Outcome['delays'] = {};
	for (const { row, key, at } of happened) {
		(delays[row] ??= []).push(((fired.get(key) ?? Infinity) - at) / MINUTE);
	}
	return {
		delays,
		repeats,
		requests: site.requests.filter(({ at }) => at >= WORK_BEGINS).map(({ path }) => path),
		busiestMinute: busiestMinute(site.requests.map(({ at }) => at)),
		refused: site.requests.filter(({ status }) => status === 429).length,
		emptyExecutions: site.emptyExecutions,
	};
}
