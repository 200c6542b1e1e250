import { runInNewContext } from 'node:vm';

import { DateTime } from 'luxon';

import { parseClockTime } from '../../../nodes/shared/values/clockTimes';
import {
	londonTime,
	parseAppointmentTime,
	parseDate,
	parseInstant,
	parseRangeEnd,
	parseRangeStart,
	writtenDay,
} from '../../../nodes/shared/values/dates';
import { seededRandom } from '../../support/random';
import { reads, refuses } from './examples';

const DAY_MS = 86_400_000;
const withOffset = (text) => DateTime.fromISO(text, { setZone: true });

describe('a date', () => {
	reads(parseDate, '1985-04-03', [
		'1985-04-03',
		'03/04/1985',
		'3.4.1985',
		'3 April 1985',
		'3rd Apr 1985',
		'April 3, 1985',
		' 03-04-1985 ',
		'03-APR-1985',
		'03APR1985',
		'1985/4/3',
		'1985-Apr-03',
		'Wednesday the 3rd of April, 1985',
		'3\u00a0April\u00a01985',
		'\u200e03/04/1985',
		'03–04–1985',
		"'03/04/1985",
		'03041985',
		19850403,
		'03/04/1985 00:00',
		'1985-04-03T00:00:00.000Z',
		31140,
		'31140',
		'31140.0',
		31140.75,
		31139.99999999,
	]);
	reads(parseDate, '1990-06-15', [
		'1990-06-15T00:00:00+01:00',
		withOffset('1990-06-15T00:00:00+01:00'),
		'1990-06-15T18:30:00-04:00',
		// `$now` in a workflow whose zone is not London's
		'1990-06-14T21:30:00-04:00',
		'1990-06-16T07:30:00+10:00',
		'1990-06-14T23:30:00Z',
		// `$today`, and `$now.endOf('day')`
		'1990-06-15T00:00:00.000+10:00',
		'1990-06-15T23:59:59.999-04:00',
		'1990-06-14T23:00:00.412Z',
		new Date('1990-06-14T23:00:00Z'),
		runInNewContext('new Date("1990-06-15")'),
	]);
	reads(parseDate, '1990-01-14', ['1990-01-14T23:00:00.000Z']);
	reads(parseDate, '2000-02-29', ['29/02/2000']);
	reads(parseDate, '1985-12-20', ['20121985']);
	reads(parseDate, '2027-09-01', ['1 Sept 2027']);
	refuses(parseDate, 'not a day in the calendar', [
		'31/02/1985',
		'29/02/1900',
		'00/01/1900',
		'1/0/1985',
		'13/13/1985',
		'3 Avril 1985',
	]);
	refuses(parseDate, 'swapped', ['12/25/1970', '1970-25-12']);
	refuses(parseDate, 'century', ['5/6/90', '5-Jun-90', 'June 5, 90']);
	refuses(parseDate, 'a year or a number alone', ['1985', 1985, '1985.0', 3.4]);
	refuses(parseDate, 'unlikely year', ['30/12/1899', '0001-01-01', '31/12/9999', 99999]);
	refuses(parseDate, 'more than one way', [3041985, '030485', 1814432400000]);
	refuses(parseDate, 'invalid date', [DateTime.invalid('test'), new Date(NaN)]);
	refuses(parseDate, 'not a date', ['N/A', 'Invalid DateTime', 'April 1985', '3 April', 0, -1]);
	refuses(parseDate, 'weekday', ['Monday 3 April 1985']);
	refuses(parseDate, 'either day', ['1990-06-14T23:00:00.000Z']);
	refuses(parseDate, 'time', ['03/04/1985 - 05/04/1985', '03/04/1985 approx']);

	it('reads any day the same in every spelling', () => {
		const random = seededRandom(1);
		for (let run = 0; run < 200; run++) {
			const serial = random.int(2201, 73_050);
			const day = DateTime.fromMillis((serial - 25_569) * DAY_MS, { zone: 'utc', locale: 'en-US' });
			const spellings = [
				'd/M/yyyy',
				'dd.MM.yyyy',
				'ddMMyyyy',
				'yyyyMMdd',
				'ccc d LLL yyyy',
				'LLLL d, yyyy',
			].map((format) => day.toFormat(format));
			expect(new Set([serial, ...spellings].map(parseDate))).toEqual(new Set([day.toISODate()]));
		}
	});
});

describe('an instant', () => {
	reads(parseInstant, '2027-07-01T08:00:00Z', [
		'2027-07-01T09:00:00',
		'01/07/2027 09:00',
		'1 Jul 2027 9am',
		'Thu 1 July 2027 at 9.00 a.m.',
		'01/07/2027 0900',
		'01/07/2027 - 09:00',
		'1 Jul 2027 09:00 BST',
		'1 Jul 2027 09:00 GMT+1',
		'Thu, 01 Jul 2027 08:00:00 GMT',
		'Thu Jul 01 2027 09:00:00 GMT+0100 (British Summer Time)',
		'2027-07-01 08:00:00.123+00',
		'20270701T080000Z',
		'2027-07-01T13:30:00+05:30',
	]);
	reads(parseInstant, '2027-01-15T09:00:00Z', ['2027-01-15T09:00:00', '15 Jan 2027 9am GMT']);
	reads(parseInstant, '2027-07-01T13:00:00Z', [
		'2027-07-01T09:00:00-04:00',
		'2027-07-01T09:00-04:00',
		'2027-07-01T03:00:00-10:00',
		'Thu, 01 Jul 2027 09:00:00 -0400',
		withOffset('2027-07-01T09:00:00-04:00'),
		new Date('2027-07-01T13:00:00Z'),
	]);
	reads(parseInstant, '2027-07-01T08:30:00Z', [46569.395833333336, '46569.395833333336']);
	reads(parseInstant, '2027-06-30T23:00:00Z', ['2027-07-01T00:00:00']);
	reads(parseInstant, '2027-10-31T00:30:00Z', [
		'2027-10-31T01:30:00+01:00',
		'31/10/2027 01:30 BST',
	]);
	reads(parseInstant, '2027-10-31T02:00:00Z', ['2027-10-31T02:00:00']);
	reads(parseInstant, '2027-03-28T01:00:00Z', ['2027-03-28T02:00:00']);
	refuses(parseInstant, 'never happens', ['2027-03-28T01:30:00', '28/03/2027 1am']);
	refuses(parseInstant, 'happens twice', ['2027-10-31T01:30:00', '31/10/2027 1am']);
	refuses(parseInstant, 'no time of day', ['2027-07-01', 46569, '46569.0']);
	refuses(parseInstant, 'more than one time', [
		'01/07/2027 09:00-10:00',
		'01/07/2027 12:30-01:30',
		'01/07/2027 0900-1000',
		'1 Jul 2027 9am-10',
		'1 Jul 2027 9:30–10:30',
		'2027-07-01T09:00-10:00',
		'2027-07-01T09:00:00+25:00',
	]);
	refuses(parseInstant, 'not a time', [
		'01/07/2027 09:00 - 10:00',
		'1 Jul 2027 9.30-10.30',
		'1 Jul 2027 9am EST',
	]);
	refuses(parseInstant, 'GMT or BST', ['1 Jul 2027 9am GMT', '15 Jan 2027 09:00 BST']);
	refuses(parseInstant, 'before or after noon', ['01/07/2027 2:30']);
	refuses(parseInstant, 'start or end the day', ['1 Jul 2027 midnight', '2027-07-01T24:00:00']);

	it('reads back any moment from London time, its serial, or any other zone', () => {
		const random = seededRandom(2);
		const london = new Intl.DateTimeFormat('en-GB', {
			timeZone: 'Europe/London',
			dateStyle: 'short',
			timeStyle: 'medium',
		});
		for (let run = 0; run < 200; run++) {
			// From 02:00 UTC, after the hour that the clocks can repeat.
			const ms = random.int(0, 24_000) * DAY_MS + random.int(7200, 82_799) * 1000;
			const zone = random.pick(['America/St_Johns', 'Pacific/Honolulu', 'Asia/Kathmandu', 'utc']);
			const wall = DateTime.fromMillis(ms, { zone: 'Europe/London' });
			const serial = (ms + wall.offset * 60_000) / DAY_MS + 25_569;
			const spellings = [
				london.format(ms),
				serial,
				DateTime.fromMillis(ms, { zone }),
				new Date(ms),
			];
			expect(spellings.map((value) => Date.parse(parseInstant(value)))).toEqual([ms, ms, ms, ms]);
		}
	});
});

describe('the time of a visit', () => {
	reads(parseAppointmentTime, '2027-07-01T08:00:00Z', ['01/07/2027 09:00']);
	reads(parseAppointmentTime, '2027-06-30T23:00:00Z', ['2027-07-01T00:00:00+01:00']);
	refuses(parseAppointmentTime, 'no time of day', [
		'2027-07-01',
		'2027-07-01T00:00:00',
		'01/07/2027 00:00',
		46569,
	]);
});

describe('a range', () => {
	const wholeDay = (day) => [parseRangeStart(day), parseRangeEnd(day)];
	reads(
		wholeDay,
		['2027-06-30T23:00:00Z', '2027-07-01T22:59:59Z'],
		['2027-07-01', '2027-07-01T00:00:00', 46569],
	);
	reads(wholeDay, ['2027-03-28T00:00:00Z', '2027-03-28T22:59:59Z'], ['28/03/2027']);
	reads(wholeDay, ['2027-10-30T23:00:00Z', '2027-10-31T23:59:59Z'], ['31/10/2027']);
	reads(
		wholeDay,
		['2027-07-01T00:00:00Z', '2027-07-01T00:00:00Z'],
		['2027-07-01T00:00:00Z', '2027-07-01T01:00:00'],
	);
});

describe('a clock time', () => {
	reads(parseClockTime, '09:00:00', [
		'9:00',
		'09:00:00',
		'9am',
		'9 A.M.',
		'0.375',
		0.375,
		'9.00',
		'0900',
		'09:00 hrs',
		"'09:00",
		'9:00\u202fAM',
	]);
	reads(parseClockTime, '09:30:00', ['9.30', 0.3958333333333333]);
	reads(parseClockTime, '14:30:00', ['2.30pm', '14:30', '14:30pm', 1430]);
	reads(parseClockTime, '02:30:00', ['02:30', '2:30am', '2:30:00']);
	reads(parseClockTime, '12:00:00', ['12pm', 'noon', '12 noon', 'Midday', 0.5, '0.5']);
	reads(parseClockTime, '00:00:00', ['00:00', '12am', 0]);
	refuses(parseClockTime, 'before or after noon', ['9', 12, '2:30', '5.15']);
	refuses(parseClockTime, 'fraction of the day', ['0.30', '0.25']);
	refuses(parseClockTime, 'start or end the day', ['midnight', '24:00']);
	refuses(parseClockTime, 'not a time', [
		9.3,
		930,
		'25:00',
		'9:60',
		'14:00am',
		'0pm',
		'09:00-10:00',
		'N/A',
		'',
	]);

	it('reads every minute of the day from its fraction', () => {
		const minutes = Array.from({ length: 1440 }, (_, minute) => minute);
		expect(minutes.map((minute) => parseClockTime(minute / 1440))).toEqual(
			minutes.map((minute) => new Date(minute * 60_000).toISOString().slice(11, 19)),
		);
	});
});

describe('London time for a message', () => {
	reads(londonTime, 'Thu 1 Jul 2027, 09:00', ['2027-07-01T08:00:00Z']);
	reads(londonTime, 'Fri 15 Jan 2027, 09:00', ['2027-01-15T09:00:00Z']);
	reads(londonTime, null, [null, undefined, '', 'soon', 5]);
});

it.each([
	['1985-04-03', '3 Apr 1985'],
	['2028-02-29', '29 Feb 2028'],
	['2027-02-29', null],
	['2027-13-01', null],
])('writes the day %s as %s', (day, written) => {
	expect(writtenDay(day)).toBe(written);
});
