import { textToHtml } from '../../../shared/values/text';
import { count } from './wording';

// Shapes are sized in percent and words stay words, so a chart fits a phone or a sheet of paper
// with no script. A chart library would draw at one fixed size.

export interface Bar {
	label: string;
	value: number;
	shown: string;
}

export interface Column {
	label: string;
	total: number;
	/** The part of the total that is marked. */
	marked: number;
}

function share(value: number, whole: number): string {
	return `${(whole > 0 ? (100 * Math.max(0, value)) / whole : 0).toFixed(2)}%`;
}

/** Given `whole`, each bar lies on a track of that length. Otherwise the longest fills the width. */
export function barChart(bars: Bar[], whole?: number): string {
	const longest = whole ?? Math.max(...bars.map(({ value }) => value));
	const track = whole ? '<rect class="track" width="100%" height="100%" rx="3"/>' : '';
	const rows = bars.map(
		({ label, value, shown }) =>
			`<span>${textToHtml(label)}</span><svg aria-hidden="true">${track}<rect width="${share(value, longest)}" height="100%" rx="3"/></svg><b>${textToHtml(shown)}</b>`,
	);
	return `<div class="bars">${rows.join('\n')}</div>`;
}

export function columnChart(columns: Column[], markedAs: string): string {
	// The tallest column leaves room for its number.
	const height = 1.15 * Math.max(1, ...columns.map(({ total }) => total));
	const block = (value: number): string =>
		`x="14%" width="72%" y="${share(height - value, height)}" height="${share(value, height)}"`;
	const drawn = columns.map(
		({ label, total, marked }) =>
			`<div title="${label}: ${count(total)}, ${markedAs}: ${count(marked)}"><svg><rect ${block(total)}/><rect class="marked" ${block(marked)}/><text x="50%" y="${share(height - total, height)}" dy="-5">${total > 0 ? count(total) : ''}</text></svg><span>${label.replace(' ', '<br>')}</span></div>`,
	);
	return `<div class="columns">${drawn.join('\n')}</div>`;
}
