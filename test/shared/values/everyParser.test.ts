import { DateTime, Settings } from 'luxon';

import * as birthDates from '../../../nodes/shared/values/birthDates';
import * as choices from '../../../nodes/shared/values/choices';
import * as clockTimes from '../../../nodes/shared/values/clockTimes';
import * as countries from '../../../nodes/shared/values/countries';
import * as dates from '../../../nodes/shared/values/dates';
import * as ids from '../../../nodes/shared/values/ids';
import * as labResults from '../../../nodes/shared/values/labResults';
import * as numbers from '../../../nodes/shared/values/numbers';
import * as phones from '../../../nodes/shared/values/phones';
import { InvalidValue } from '../../../nodes/shared/values/invalidValue';
import * as text from '../../../nodes/shared/values/text';
import { seededRandom } from '../../support/random';
import type { Parser } from './examples';
import { outcome } from './examples';

const sexes = [{ name: 'Female', value: 'female' }];
const parsers = Object.entries({
	...birthDates,
	...choices,
	...clockTimes,
	...countries,
	...dates,
	...ids,
	...numbers,
	...labResults,
	...phones,
	...text,
	parseChoice: (value) => choices.parseChoice(value, sexes),
	parseKnownChoice: (value) => choices.parseKnownChoice(value, sexes),
	parseList: (value) => text.parseList(value, text.parseLine),
}).filter(([name]) => name.startsWith('parse')) as Array<[string, Parser]>;

const FILLERS = ['1', 'a', ' ', ',', 'a.', '1,', '\u200b', '['];
const huge = FILLERS.map((filler) => `${filler.repeat(2_000_000)}!`);
const PIECES = [
	'03',
	'4',
	'1985',
	'2027-07-01',
	'46569',
	'T',
	'09:00',
	'am',
	'Z',
	'Apr',
	'+44',
	'7700900123',
	'e9',
	...'/-.,:+<@( ',
];
const ODDITIES = [
	undefined,
	null,
	NaN,
	-0,
	1e308,
	10n,
	Symbol('a'),
	[],
	[[]],
	{},
	Object.create(null),
	() => 1,
	new Date(8.64e15),
	DateTime.invalid('test'),
	'__proto__',
	'\ud800',
	'\0',
];

describe.each(parsers)('%s', (_name, parse) => {
	it('refuses millions of characters, and settles the longest that it reads, quickly', () => {
		const longest = FILLERS.flatMap((filler) =>
			[140, 4900].map((count) => `${filler.repeat(count)}!`),
		);
		const before = process.cpuUsage();
		for (const value of huge) expect(outcome(parse, value)).toBeInstanceOf(InvalidValue);
		for (const value of longest) outcome(parse, value);
		// Processor time, which a busy machine does not stretch. A quadratic pattern would take minutes.
		expect(process.cpuUsage(before).user / 1000).toBeLessThan(1000);
	});

	it('reads or refuses anything, and never quotes the value', () => {
		const random = seededRandom(8);
		const jumbles = Array.from({ length: 200 }, () =>
			random.shuffle(PIECES).slice(0, random.int(1, 5)).join(''),
		);
		const results = [...ODDITIES, ...jumbles].map((value) => outcome(parse, value));
		const refusals = results.filter((result) => result instanceof InvalidValue);
		expect(refusals.map(({ message, advice }) => message + advice).join()).not.toMatch(
			/46569|7700900123/,
		);
		expect(results).not.toContain(undefined);
		expect(results).not.toContainEqual(NaN);
	});
});

describe("the host's settings", () => {
	const { defaultZone, defaultLocale, defaultNumberingSystem, defaultOutputCalendar } = Settings;
	afterEach(() => {
		Object.assign(Settings, {
			defaultZone,
			defaultLocale,
			defaultNumberingSystem,
			defaultOutputCalendar,
		});
	});

	it.each([
		{ defaultZone: 'America/New_York', defaultLocale: 'en-US' },
		{ defaultZone: 'Pacific/Kiritimati', defaultLocale: 'ar-EG', defaultNumberingSystem: 'arab' },
		{ defaultZone: 'Asia/Kathmandu', defaultLocale: 'th-TH', defaultOutputCalendar: 'buddhist' },
	])('change nothing: %j', (settings) => {
		Object.assign(Settings, settings);
		expect([
			dates.parseDate('3 April 1985'),
			dates.parseDate(31140),
			dates.parseDate(new Date('1985-04-03')),
			dates.parseInstant('01/07/2027 09:00'),
			dates.parseRangeEnd('2027-07-01'),
			dates.londonTime('2027-07-01T08:00:00Z'),
		]).toEqual([
			'1985-04-03',
			'1985-04-03',
			'1985-04-03',
			'2027-07-01T08:00:00Z',
			'2027-07-01T22:59:59Z',
			'Thu 1 Jul 2027, 09:00',
		]);
	});
});
