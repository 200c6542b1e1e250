import type { ListOrder } from '../../../sandbox/clinic/options';
import { TRIGGERS } from './day';
import type { Outcome } from './simulation';
import { simulate } from './simulation';

const HEADINGS = { oldestFirst: 'Oldest first', newestFirst: 'Newest first', none: 'No order' };
// ORDER=none fills one column.
const ORDERS = (process.env.ORDER?.split(',') ?? Object.keys(HEADINGS)) as ListOrder[];
const DAY = { triggers: TRIGGERS, visitsPerWeek: 300, workHours: 3, afterHours: 2 };
const BUSY_DAY = { ...DAY, visitsPerWeek: 3000, afterHours: 6 };
const CROWD = { visitsPerWeek: 300, workHours: 0.6, afterHours: 0 };
const CROWDED = ['bookingCanceled', 'patientCreated', 'formCompleted'];

const DELAYS: Array<[row: string, label: string, targetMinutes: number]> = [
	['visits', 'Booked, canceled, moved', 5],
	['people', 'Patient or lead created', 3],
	['results', 'Payment, test result', 3],
	['stages', 'Lead stage', 10],
	['invoices', 'One of the newest 1,000 invoices changes status', 10],
	['forms', 'Form completed, 1,250 patients watched', 30],
	['ownForms', 'Form completed that this n8n sent within the hour', 3],
];

const marked = (text: string, isMet: boolean) => (isMet ? text : `**${text}**`);

function worstDelay(delays: number[], target: number) {
	const [worst, unseen] = [Math.max(...delays), delays.filter((delay) => delay === Infinity)];
	if (unseen.length > 0) return `**${unseen.length} of ${delays.length} unseen**`;
	return marked(`${worst.toFixed(1)} min`, worst <= target);
}

function printRow<T>(label: string, target: string, results: T[], cell: (result: T) => string) {
	console.log(`| ${[label, target, ...results.map(cell)].join(' | ')} |`);
}

async function inEachOrder<T>(run: (order: ListOrder) => Promise<T>) {
	const results: T[] = [];
	for (const order of ORDERS) results.push(await run(order));
	return results;
}

/** What forty triggers cost against one: the worst of three events, and of the lists that each reads. */
async function crowding(order: ListOrder) {
	const cost = ({ requests }: Outcome, path: string) =>
		requests.filter((each) => each === path).length;
	const ratios: number[] = [];
	for (const event of CROWDED) {
		const run = (count: number) =>
			simulate({ ...CROWD, order, triggers: Array(count).fill({ event }) });
		const [one, forty] = [await run(1), await run(40)];
		for (const path of new Set(one.requests)) ratios.push(cost(forty, path) / cost(one, path));
	}
	return Math.max(...ratios);
}

/** Prints the table of docs/maintainers/performance.md. The targets are for lists in order. */
export async function benchTriggers() {
	printRow('Worst case', 'Target', ORDERS, (order) => HEADINGS[order]);
	printRow('---', '---', ORDERS, () => '---');
	const days = await inEachOrder((order) => simulate({ ...DAY, order }));
	for (const [row, label, target] of DELAYS) {
		printRow(label, `${target} min`, days, ({ delays }) => worstDelay(delays[row], target));
	}
	const printCount = (label: string, most: number, count: (outcome: Outcome) => number) =>
		printRow(label, `${most}`, days, (day) => marked(`${count(day)}`, count(day) <= most));
	printCount('Requests in the busiest minute', 90, (day) => day.busiestMinute);
	printCount('Replies with 429', 0, (day) => day.refused);
	printCount('Repeated events', 0, (day) => day.repeats);
	printRow('Empty executions', '', days, (day) => `${day.emptyExecutions}`);

	printRow(
		'Requests of 40 triggers on one list',
		'1.1 × one',
		await inEachOrder(crowding),
		(ratio) => marked(`${ratio.toFixed(2)} ×`, ratio <= 1.1),
	);

	const busyDays = await inEachOrder((order) => simulate({ ...BUSY_DAY, order }));
	printRow('Form completed, 3,000 visits a week', '300 min', busyDays, ({ delays }) =>
		worstDelay(delays.forms, 300),
	);
}
