import { indexRows } from '../../../shared/jobs/rows/row';
import { writtenDay } from '../../../shared/values/dates';
import { textToHtml } from '../../../shared/values/text';
import type { Figures, Work } from '../gather';
import { sumOf } from '../lists';
import type { Money } from '../money';
import { barChart, columnChart } from './charts';
import { DEFINITIONS } from './definitions';
import { STYLE } from './style';
import { timelineOf } from './timeline';
import { amount, clinicianLabel, count, counted, daysInWords, hours, percent } from './wording';

/** The page loads nothing and runs nothing, wherever it is opened. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

function tag(name: string, text: string): string {
	return `<${name}>${textToHtml(text)}</${name}>`;
}

function card(title: string, content: string): string {
	return `<section>${tag('h3', title)}${content}</section>`;
}

function tiles(...entries: Array<[title: string, figure: string, note: string]>): string {
	const cards = entries.map(([title, figure, note]) =>
		card(title, tag('b', figure) + tag('p', note)),
	);
	return `<div class="tiles">${cards.join('\n')}</div>`;
}

function visitsPart({ practice, period, clinicians }: Figures): string {
	const { visits, noShows, noShowRate, utilization, booked, open } = practice;
	const { unit, columns } = timelineOf(visits, period);
	const key = (kind: string, words: string): string =>
		`<svg><rect class="${kind}" width="10" height="10"/></svg>${words}`;
	const bars = clinicians.flatMap((work) =>
		work.utilization === null
			? []
			: { label: clinicianLabel(work), value: work.utilization, shown: percent(work.utilization) },
	);
	const overTime = `<p class="key">${key('all', 'Visits')}${key('marked', 'Of which no-shows')}</p>${tag('h3', `Visits by ${unit}`)}${columnChart(columns, 'no-shows')}`;
	return [
		tiles(
			['Visits', count(visits.length), 'Without the canceled'],
			['No-show rate', percent(noShowRate), counted(noShows, 'no-show')],
			['Utilization', percent(utilization), `${hours(booked)} of ${hours(open)} open hours`],
		),
		visits.length > 0 ? `<section>${overTime}</section>` : '',
		bars.length > 0 ? card('Utilization by clinician', barChart(bars, 1)) : '',
	].join('\n');
}

/** So that a status which the API has not published cannot shrink the takings unseen. */
function leftOutNote({ leftOut, currency }: Money): string {
	const kinds = [...indexRows(leftOut, ({ status }) => status)].map(([status, payments]) => {
		const sum = sumOf(payments, (payment) => payment.amount);
		return `${counted(payments.length, 'payment')} marked ${status?.replaceAll('_', ' ') ?? 'with no status'} (${amount(sum, currency)})`;
	});
	return kinds.length > 0 ? tag('p', `Not counted as received: ${kinds.sort().join(', ')}.`) : '';
}

function moneyPart({ clinicians, today }: Figures, money: Money): string {
	const shown = (value: number): string => amount(value, money.currency);
	const chart = (title: string, sums: Array<[label: string, value: number]>): string => {
		const bars = sums.map(([label, value]) => ({ label, value, shown: shown(value) }));
		return card(title, bars.some(({ value }) => value) ? barChart(bars) : tag('p', 'None.'));
	};
	const billing = clinicians.filter(({ id }) => money.invoicedBy.has(id));
	return [
		tag('h2', `Money in ${money.currency}`),
		tiles(
			['Invoiced', shown(money.invoiced), 'By supply date'],
			['Received', shown(money.received), 'Before refunds'],
			['Refunded', shown(money.refunded), 'By the day of the refund'],
			['Debt', shown(money.debt), `On ${writtenDay(today)}`],
		),
		'<div class="pair">',
		chart(
			'Invoiced by clinician',
			billing.map((work) => [clinicianLabel(work), money.invoicedBy.get(work.id) ?? 0]),
		),
		chart(
			'Debt by age',
			money.debtByAge.map((age) => [age.label, age.amount]),
		),
		'</div>',
		leftOutNote(money),
	].join('\n');
}

function clinicianTable({ clinicians, practice, money }: Figures): string {
	const headings = [
		...['Clinician', 'Visits', 'No-shows', 'No-show rate', 'Open hours', 'Booked hours'],
		...['Utilization', ...money.map(({ currency }) => `Invoiced, ${currency}`)],
	];
	const row = (label: string, work: Work, invoiced: (money: Money) => number): string => {
		const cells = [
			...[count(work.visits.length), count(work.noShows), percent(work.noShowRate)],
			...[hours(work.open), hours(work.booked), percent(work.utilization)],
			...money.map((each) => amount(invoiced(each), each.currency)),
		];
		return `<tr>${tag('th', label)}${cells.map((cell) => tag('td', cell)).join('')}</tr>`;
	};
	return `<section class="table"><table>
<thead><tr>${headings.map((heading) => tag('th', heading)).join('')}</tr></thead>
<tbody>
${clinicians.map((work) => row(clinicianLabel(work), work, ({ invoicedBy }) => invoicedBy.get(work.id) ?? 0)).join('\n')}
${row('Whole practice', practice, ({ invoiced }) => invoiced)}
</tbody>
</table></section>`;
}

/** One file that needs no other, and names no patient. */
export function pageOf(figures: Figures): string {
	const title = `Figures for ${daysInWords(figures.period)}`;
	const byline = [figures.practiceName, `Made on ${writtenDay(figures.today)}`];
	const definitions = Object.entries(DEFINITIONS).map(
		([term, meaning]) => `<div>${tag('dt', term)}${tag('dd', meaning)}</div>`,
	);
	return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${tag('title', title)}
<style>${STYLE}</style>
</head>
<body>
<header>${tag('h1', title)}${tag('p', byline.filter(Boolean).join(' · '))}</header>
${visitsPart(figures)}
${figures.money.map((money) => moneyPart(figures, money)).join('\n')}
<h2>By clinician</h2>
${clinicianTable(figures)}
<h2>What the figures mean</h2>
<section><dl>${definitions.join('\n')}</dl></section>
</body>
</html>
`;
}
