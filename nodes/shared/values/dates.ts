import { DateTime, FixedOffsetZone } from 'luxon';

import type { ClockTime } from './clockTimes';
import { SECONDS_PER_DAY } from './clockTimes';
import { CLINIC_ZONE } from './moments';
import { InvalidValue } from './invalidValue';
import { tidy } from './text';
import type { DayTest, WrittenDate } from './writtenDates';
import { readWrittenDate } from './writtenDates';

export { CLINIC_ZONE };

/** Each setting is given, since Luxon's defaults belong to the host. */
const DISPLAY = {
	zone: CLINIC_ZONE,
	locale: 'en-US',
	numberingSystem: 'latn',
	outputCalendar: 'gregory',
} as const;

function read(value: unknown): WrittenDate {
	return readWrittenDate(tidy(value));
}

/** `YYYY-MM-DDTHH:MM:SSZ`, the only form of a moment that the API's filters take. */
export function timestamp(epochMs: number): string {
	return `${new Date(epochMs).toISOString().slice(0, 19)}Z`;
}

function clinicDay(day: string): DateTime {
	return DateTime.fromISO(day, { zone: CLINIC_ZONE });
}

function noTimeOfDay(): InvalidValue {
	return new InvalidValue('has no time of day', 'Add the time, like 2027-07-01 09:00:00.');
}

/** n8n's date picker, like many exports, gives a day alone as its midnight with no offset. */
function isDayAlone({ time, offset }: WrittenDate): boolean {
	return !time || (offset === undefined && time.hour + time.minute + time.second === 0);
}

const TYPED_OFFSETS: Record<string, number | undefined> = { GMT: 0, BST: 60 };

/** `home` is the zone of a time that has no offset of its own. */
function instantOf(written: WrittenDate, home: string = CLINIC_ZONE): string {
	const { day, time, offset = TYPED_OFFSETS[home] } = written;
	const mayMeanLondon = written.mayMeanLondon || offset !== written.offset;
	if (!time) throw noTimeOfDay();
	const zone = offset === undefined ? home : FixedOffsetZone.instance(offset);
	const place = home === CLINIC_ZONE ? 'London' : home;
	const moment = DateTime.fromISO(day, { zone }).set(time);
	const advice = [
		'Choose another time, or add its offset, like 2027-10-31T01:30:00+01:00.',
		'Choose another time, or switch the field to Expression and add the offset, like +01:00.',
	] as const;
	if (moment.hour !== time.hour) {
		throw new InvalidValue(
			`never happens in ${place}, because the clocks go forward then`,
			...advice,
		);
	}
	if ([-1, 1].some((hours) => moment.plus({ hours }).hour === time.hour)) {
		throw new InvalidValue(`happens twice in ${place}, because the clocks go back then`, ...advice);
	}
	if (mayMeanLondon && moment.setZone(CLINIC_ZONE).offset !== offset) {
		throw new InvalidValue(
			'says GMT or BST on a day when London keeps the other',
			'Leave it out for London time, or write UTC.',
		);
	}
	return timestamp(moment.toMillis());
}

let today = { day: '', from: 0, to: 0 };

/** `YYYY-MM-DD`. It is remembered, since a sheet asks for every row and zones are slow. */
export function londonToday(): string {
	const now = Date.now();
	if (now < today.from || now > today.to) {
		const start = DateTime.fromMillis(now, DISPLAY).startOf('day');
		today = {
			day: start.toFormat('yyyy-MM-dd'),
			from: start.toMillis(),
			to: start.endOf('day').toMillis(),
		};
	}
	return today.day;
}

export function readDay(value: unknown, isLikely?: DayTest): string {
	const text = tidy(value);
	const { day } = readWrittenDate(text, isLikely);
	// Databases and JSON turn a London summer day into 23:00 UTC on the day before.
	if (/T23:00:00(\.0+)?Z$/.test(text) && DateTime.fromISO(text, { zone: CLINIC_ZONE }).hour === 0) {
		throw new InvalidValue(
			'is midnight in London but still the day before in UTC, so it could mean either day',
			'Give the day alone, like 1985-04-03.',
			'Give the day with no zone, like 2027-07-01 00:00:00.',
		);
	}
	return day;
}

/** `$today` and `.endOf('month')` name a day by its first or last second, in whichever zone. */
function isEdgeOfDay({ hour, minute, second }: ClockTime): boolean {
	return [0, SECONDS_PER_DAY - 1].includes(hour * 3600 + minute * 60 + second);
}

/** `YYYY-MM-DD`. A moment such as `$now` gives its day in London, whatever the workflow's zone is. */
export function parseDate(value: unknown): string {
	const day = readDay(value);
	const { time, offset, mayMeanLondon } = read(value);
	if (!time || offset === undefined || mayMeanLondon || isEdgeOfDay(time)) return day;
	return DateTime.fromISO(instantOf({ day, time, offset }), DISPLAY).toFormat('yyyy-MM-dd');
}

/** A moment in UTC. With no offset of its own it is London time. */
export function parseInstant(value: unknown): string {
	return instantOf(read(value));
}

/** When a visit starts or ends. Midnight is refused, as it means that only a day was picked. */
export function parseAppointmentTime(value: unknown): string {
	return appointmentTimeIn(value);
}

export function appointmentTimeIn(value: unknown, zone?: string): string {
	const written = read(value);
	if (isDayAlone(written)) throw noTimeOfDay();
	return instantOf(written, zone);
}

/** A moment, where a day alone means its beginning. */
export function parseRangeStart(value: unknown): string {
	return rangeStartIn(value);
}

export function rangeStartIn(value: unknown, zone?: string): string {
	const written = read(value);
	return isDayAlone(written)
		? timestamp(clinicDay(written.day).toMillis())
		: instantOf(written, zone);
}

/** A moment, where a day alone includes all of that day. */
export function parseRangeEnd(value: unknown): string {
	const written = read(value);
	return isDayAlone(written)
		? timestamp(clinicDay(written.day).endOf('day').toMillis())
		: instantOf(written);
}

/** The day that a value names by its very beginning, in whichever zone, as `$today` does. */
export function dayBegunBy(value: unknown): string | undefined {
	try {
		const written = read(value);
		return isDayAlone({ ...written, offset: undefined }) ? written.day : undefined;
	} catch {
		// The value's own field says what is wrong with it.
		return undefined;
	}
}

/** A timestamp from the API as a message would show it: "Thu 1 Jul 2027, 09:00". */
export function londonTime(timestamp: unknown): string | null {
	if (typeof timestamp !== 'string') return null;
	const moment = DateTime.fromISO(timestamp, DISPLAY);
	return moment.isValid ? moment.toFormat('ccc d LLL yyyy, HH:mm') : null;
}

/** A `YYYY-MM-DD` from the API as a message would show it: "3 Apr 1985". */
export function writtenDay(day: unknown): string | null {
	if (typeof day !== 'string' || !/^\d{4}-\d\d-\d\d$/.test(day)) return null;
	// Not through Luxon, which is slow enough to show in a dry run of a large sheet.
	const [, date, month, year] = new Date(day).toUTCString().split(' ');
	return date === day.slice(-2) ? `${Number(date)} ${month} ${year}` : null;
}
