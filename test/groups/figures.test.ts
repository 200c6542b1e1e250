import type { ClinicOptions } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { textOf } from '../../sandbox/clinic/page/wording';
import { addDays, DAY, londonDate, stamp } from '../../sandbox/clinic/time';
import { addRecentWork } from '../../sandbox/recentWork';
import { EXPECTED_FIGURES, FORTNIGHT, makeFiguresAwkward, MARKUP } from '../support/awkwardFigures';
import { UNKNOWN_ID } from '../support/mishaps';
import { step, UNPACED } from '../support/steps';
import { useClinic } from '../support/useClinic';
import type { RunResult } from '../support/workflows';
import { runStep } from '../support/workflows';

const figures = (days: object = FORTNIGHT) => step('report.figures', { ...days });
const pageIn = ({ items }: RunResult) =>
	Buffer.from(items[0].binary.data.data, 'base64').toString();
const wordsIn = (result: RunResult) =>
	textOf(pageIn(result).replaceAll('><', '> <')).replace(/\s+/g, ' ');
const columnsIn = (result: RunResult) =>
	[...pageIn(result).matchAll(/<div title="(.+?)"/g)].map(([, title]) => title);

const emptyPractice = (options: ClinicOptions = {}) =>
	useClinic({ empty: true, rateLimits: false, ...options });

async function awkwardPractice(options?: ClinicOptions) {
	const practice = await emptyPractice(options);
	makeFiguresAwkward(practice.clinic);
	return practice;
}

it.each([
	['as specified', {}],
	['in small pages, newest first', { maxPageSize: 7, listOrder: 'newestFirst' as const }],
	['with no heed to dates', { ignoreFilters: ['start_time_from', 'start_time_to'] }],
])('works out an awkward practice whose API lists %s', async (_, quirks) => {
	const { run } = await awkwardPractice({ quirks });

	expect((await run(figures())).json).toEqual(EXPECTED_FIGURES);
});

it('takes days as the date picker and a British sheet give them', async () => {
	const { run } = await awkwardPractice();

	const { json } = await run(figures({ from: '24/03/2025', to: '2025-04-06T00:00:00' }));

	expect(json).toEqual(EXPECTED_FIGURES);
});

it('counts once what lies on the border between two requests', async () => {
	const { clinic, run } = await awkwardPractice();
	clinic.act.addBooking({ start_time: '2025-03-17T00:00:00Z' });

	const { json } = await run(figures({ from: '2025-02-15', to: '2025-04-06' }));

	// Five more Mondays of 8 hours, and the first 2 hours of the night with their visit.
	expect(json[0]).toMatchObject({ visits: 11, open_hours: 60, booked_hours: 5 });
});

it('leaves visits that are still to come out of the no-show rate', async () => {
	const { clinic, run } = await emptyPractice();
	const inDays = (days: number) => stamp(clinic.now() + days * DAY);
	clinic.act.addBooking({ start_time: inDays(-1), status: 'did_not_attend' });
	for (const days of [-1, 1, 1]) clinic.act.addBooking({ start_time: inDays(days) });

	const { json } = await run(
		figures({ from: inDays(-3).slice(0, 10), to: inDays(3).slice(0, 10) }),
	);

	expect(json[0]).toMatchObject({ visits: 4, no_show_rate: 0.5 });
});

it('gives an item to a clinician who is no longer listed', async () => {
	const { clinic, run } = await emptyPractice();
	clinic.act.addInvoice({ clinician_id: UNKNOWN_ID, supply_date: FORTNIGHT.from, total: 500 });

	const result = await run(figures());

	expect(result.json.at(-1)).toMatchObject({ clinician_id: UNKNOWN_ID, invoiced_major: 5 });
	expect(wordsIn(result)).toContain('Unlisted clinician £5.00');
});

it("puts the practice's own currency first, even with nothing in it", async () => {
	const { clinic, run } = await emptyPractice();
	clinic.act.edit('organizations', SEED.organizations.practice, { currency: 'chf' });
	clinic.act.addInvoice({ supply_date: FORTNIGHT.from, total: 500 });

	const result = await run(figures());

	expect(result.json[0]).toMatchObject({
		currency: 'CHF',
		invoiced_major: 0,
		other_currencies: [{ currency: 'GBP', invoiced_major: 5 }],
	});
	expect(wordsIn(result)).toContain('Invoiced CHF 0.00');
});

it('reads invoices and payments once for all its items, and links each item to its period', async () => {
	const { run, sent } = await awkwardPractice();
	const rows = [FORTNIGHT, { from: '2025-01-01', to: '2025-01-31' }];

	const { items } = await run(figures({ from: '={{ $json.from }}', to: '={{ $json.to }}' }), {
		rows,
	});

	expect(items.filter(({ binary }) => binary)).toMatchObject([
		{ json: EXPECTED_FIGURES[0], pairedItem: { item: 0 } },
		{ json: { received_major: 500, refunded_major: 11 }, pairedItem: { item: 1 } },
	]);
	expect([sent('GET', '/v1/invoices').length, sent('GET', '/v1/payments').length]).toEqual([3, 1]);
});

it.each([
	[{ from: '2025-04-06', to: '2025-04-05' }, "'To' is before 'From'"],
	[{ from: '2020-04-05', to: '2025-04-06' }, 'longer than 5 years'],
	[{ from: '={{ $json.missing }}', to: '2025-04-06' }, "'From' is empty"],
	[{ from: '2025-02-30', to: '2025-04-06' }, "'From'"],
])('refuses %j before it reads anything', async (days, message) => {
	const { run, sent } = await emptyPractice();

	const { error } = await run(figures(days));

	expect(error.message).toContain(message);
	expect(sent('GET')).toEqual([]);
});

it('gives no figures where a list may not be read, and names the scope', async () => {
	const { clinic } = await awkwardPractice();
	const lists = ['bookings', 'clinicians', 'clinician_agenda', 'invoices', 'organization'];
	const client = clinic.addClient({ scopes: lists.map((list) => `${list}.read`) });

	const { error, items } = await runStep({ ...client, ...UNPACED }, figures());

	expect(`${error.message} ${error.description}`).toContain('payments.read');
	expect(items).toEqual([]);
});

describe('the page', () => {
	it('shows the same figures, each currency apart, with what they mean', async () => {
		const result = await (await awkwardPractice()).run(figures());

		expect(result.items[0].binary.data).toMatchObject({
			fileName: 'figures-2025-03-24-to-2025-04-06.html',
			mimeType: 'text/html',
		});
		for (const words of [
			'Figures for 24 Mar 2025 to 6 Apr 2025 Larkspur Clinic',
			'Dr Ngozi Okafor 7 1 14.3% 13 3 23.1% £340.30 €70.00 $0.00',
			'No clinician 1 0 0.0% 0 0 – £23.00 €0.00 $0.00',
			'Whole practice 9 2 22.2% 18 4.5 25.0% £748.30 €70.00 $0.00',
			'0 to 30 days £3.00 31 to 60 days £12.00 61 to 90 days £48.00 Over 90 days £214.20',
			'Money in USD Invoiced $0.00 By supply date Received $15.00',
			'Not counted as received: 1 payment marked failed (£1,000.00).',
		]) {
			expect(wordsIn(result)).toContain(words);
		}
		for (const term of ['Visits', 'No-show rate', 'Utilization', 'Invoiced', 'Received', 'Debt']) {
			expect(pageIn(result)).toContain(`<dt>${term}</dt>`);
		}
	});

	it('keeps names as text, loads nothing and names no patient', async () => {
		const { clinic, run } = await useClinic({ rateLimits: false });
		makeFiguresAwkward(clinic);
		clinic.act.edit('organizations', SEED.organizations.practice, { name: MARKUP });
		const odd = { paid_at: '2025-03-25T12:00:00Z', currency: MARKUP, status: MARKUP };
		clinic.act.addPayment(odd);

		const page = pageIn(await run(figures()));

		expect(page).toContain('Ms Leila &lt;img');
		expect(page).not.toMatch(/<(img|script|link|a)\b|https?:|url\(|Pritchard/i);
	});

	it.each([
		['2025-03-24', '2025-03-24', 1, 'Mon 24: 4, no-shows: 1'],
		['2025-03-01', '2025-03-31', 31, 'Sun 30: 1, no-shows: 1'],
		['2025-03-05', '2025-04-06', 5, '31 Mar: 3, no-shows: 0'],
		['2025-01-01', '2025-12-31', 12, 'Apr 2025: 2, no-shows: 1'],
		['2020-04-06', '2025-04-06', 21, 'Jan 2025: 9, no-shows: 2'],
	])('charts %s to %s in %i columns', async (from, to, count, column) => {
		const columns = columnsIn(await (await awkwardPractice()).run(figures({ from, to })));

		expect(columns).toHaveLength(count);
		expect(columns).toContain(column);
	});

	it('has no broken number for a period in which nothing happened', async () => {
		const result = await (
			await emptyPractice()
		).run(figures({ from: '2001-01-01', to: '2001-01-07' }));

		expect(result.json[0]).toMatchObject({ visits: 0, no_show_rate: null, utilization: null });
		expect(pageIn(result)).not.toMatch(/NaN|Infinity|undefined|null/);
	});
});

it('finds work in the demo for any seven days of the last thirteen', async () => {
	const { clinic, run } = await emptyPractice();
	addRecentWork(clinic);
	const daysAgo = (days: number) => addDays(londonDate(clinic.now()), -days);

	for (const last of [1, 7]) {
		const { json } = await run(figures({ from: daysAgo(last + 6), to: daysAgo(last) }));
		expect(json.filter(({ visits, invoiced_major }) => visits && invoiced_major)).toHaveLength(4);
	}
});
