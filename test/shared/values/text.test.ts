import { DateTime } from 'luxon';

import {
	isBlank,
	parseEmail,
	parseHttpsUrl,
	parseJsonObject,
	parseLine,
	parseSearchText,
	parseText,
	textToHtml,
} from '../../../nodes/shared/values/text';
import { seededRandom } from '../../support/random';
import { reads, refuses } from './examples';

describe('a blank', () => {
	reads(isBlank, true, ['', ' \t\n', '\u00a0', '\u200b', undefined, null, []]);
	reads(isBlank, false, [0, false, NaN, 'N/A', '-', {}]);
});

describe.each([
	['text', parseText],
	['a line', parseLine],
])('%s', (_kind, parse) => {
	for (const text of [
		"Siân O'Brien-Nguyễn",
		'=SUM(A1)',
		'{{ 1+1 }}',
		"'t Hart",
		'O’Neill–Day',
		'a\u200cb',
		'N/A',
		'J',
	]) {
		reads(parse, text, [text]);
	}
	reads(parse, '12', [12]);
	reads(parse, '2027-07-01T09:00:00.000Z', [DateTime.utc(2027, 7, 1, 9)]);
	refuses(parse, 'not text', [{}, ['a'], { isLuxonDateTime: true }]);
	refuses(parse, 'calculation that failed', [NaN]);
});

describe('space around a value', () => {
	reads(parseLine, 'Ann Marie', [' Ann Marie\n', '\u200b\u00a0Ann Marie\u200e ']);
	reads(parseText, ' Ann\n', [' Ann\n']);
});

describe('a lost letter', () => {
	refuses(parseLine, 'letter that was lost', ['Si\ufffdn']);
	// A task that reports such a name must still be written.
	reads(parseText, 'Check Si\ufffdn', ['Check Si\ufffdn']);
});

describe('plain text as HTML', () => {
	const toHtml = (text) => textToHtml(text);
	reads(toHtml, 'BP &lt;120 &amp; stable<br>Review', [
		'BP <120 & stable\nReview',
		'BP <120 & stable\r\nReview',
	]);
	reads(toHtml, 'Plan:<br>&nbsp;&nbsp;rest &nbsp;7 days', ['Plan:\n  rest  7 days']);

	it('shows any text as typed, with no markup but line breaks', () => {
		const random = seededRandom(7);
		const shown = { '<br>': '\n', '&lt;': '<', '&gt;': '>', '&amp;': '&', '&nbsp;': ' ' };
		const pieces = [...Object.entries(shown).flat(), '<b>', 'é', '"'];
		for (let run = 0; run < 300; run++) {
			const text = Array.from({ length: 12 }, () => random.pick(pieces)).join('');
			const html = textToHtml(text);
			expect(html.replaceAll('<br>', '')).not.toMatch(/[<>]/);
			expect(html.replace(/<br>|&\w+;/g, (code) => shown[code])).toBe(text);
		}
	});
});

describe('an email address', () => {
	reads(parseEmail, "Ann.O'Neill+gp@example.com", [
		" Ann.O'Neill+gp@example.com\u00a0",
		"mailto:Ann.O'Neill+gp@example.com",
		'Ann.O’Neill+gp@example.com',
	]);
	refuses(parseEmail, 'not one email', [
		'N/A',
		'ann@example',
		'ann@example,com',
		'ann@example.com.',
		'ann..b@example.com',
		"'ann@example.com'",
		'Ann <ann@example.com>',
		'a@example.com; b@example.com',
		'Email:ann@example.com',
	]);
});

describe('search text', () => {
	reads(parseSearchText, 'St John’s', [' St\u00a0 John’s ']);
	refuses(parseSearchText, 'too short', [' a ', '']);
});

describe('a file address', () => {
	reads(parseHttpsUrl, 'https://example.com/a/../b?sig=A%2f', [
		' HTTPS://example.com/a/../b?sig=A%2f ',
	]);
	reads(parseHttpsUrl, 'https://example.com/my%20letter.pdf', [
		'https://example.com/my letter.pdf',
	]);
	refuses(parseHttpsUrl, 'not an HTTPS', [
		'http://example.com/a',
		'example.com/a',
		'https://',
		'https:///a.pdf',
	]);
	refuses(parseHttpsUrl, 'more than one', [
		'https://example.com/a, https://example.com/b',
		'https://example.com/a\nb',
	]);
});

describe('a JSON object', () => {
	reads(parseJsonObject, { a: null }, ['{"a": null}', { a: null }]);
	refuses(parseJsonObject, 'not a JSON object', [
		'{a: 1}',
		'[]',
		'null',
		'[object Object]',
		5,
		new Date(0),
	]);
});
