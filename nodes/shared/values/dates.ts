import { DateTime, FixedOffsetZone } from 'luxon';

import { Refusal } from './refusal';
import { tidy } from './text';
import type { WrittenDate } from './writtenDates';
import { readWrittenDate } from './writtenDates';

/** The API schedules in this zone, whatever n8n's own is. */
export const CLINIC_ZONE = 'Europe/London';

function isJsDate(value: unknown): value is Date {
	// `instanceof` fails for a date made in an expression's own realm.
	return Object.prototype.toString.call(value) === '[object Date]';
}

function read(value: unknown): WrittenDate {
	const moment = isJsDate(value)
		? DateTime.fromMillis(value.getTime(), { zone: CLINIC_ZONE })
		: value;
	if (!DateTime.isDateTime(moment)) return readWrittenDate(tidy(moment));
	const iso = moment.toISO();
	if (iso) return readWrittenDate(iso);
	throw new Refusal('is an invalid date', 'Check the expression that builds it.');
}

function toUtc(moment: DateTime): string {
	return `${new Date(moment.toMillis()).toISOString().slice(0, 19)}Z`;
}

function clinicDay(day: string): DateTime {
	return DateTime.fromISO(day, { zone: CLINIC_ZONE });
}

function instantOf({ day, time, offset }: WrittenDate): string {
	if (!time) throw new Refusal('has no time of day', 'Add the time, like 01/07/2027 09:00.');
	const zone = offset === undefined ? CLINIC_ZONE : FixedOffsetZone.instance(offset);
	const moment = DateTime.fromISO(day, { zone }).set(time);
	const advice = 'Choose another time, or add its offset, like 2027-10-31T01:30:00+01:00.';
	if (moment.hour !== time.hour) {
		throw new Refusal('never happens in London, because the clocks go forward then', advice);
	}
	if ([-1, 1].some((hours) => moment.plus({ hours }).hour === time.hour)) {
		throw new Refusal('happens twice in London, because the clocks go back then', advice);
	}
	return toUtc(moment);
}

/** `YYYY-MM-DD`: the day as written, whatever zone it was written in. */
export function parseDate(value: unknown): string {
	return read(value).day;
}

/** A moment in UTC. With no offset of its own it is London time. */
export function parseInstant(value: unknown): string {
	return instantOf(read(value));
}

/** A moment, where a day alone means its beginning. */
export function parseRangeStart(value: unknown): string {
	const written = read(value);
	return written.time ? instantOf(written) : toUtc(clinicDay(written.day));
}

/** A moment, where a day alone includes all of that day. */
export function parseRangeEnd(value: unknown): string {
	const written = read(value);
	const { time, offset } = written;
	// n8n's date picker gives a chosen day as its midnight, with no offset.
	const isPickedDay = offset === undefined && time && time.hour + time.minute + time.second === 0;
	return time && !isPickedDay ? instantOf(written) : toUtc(clinicDay(written.day).endOf('day'));
}

/** A timestamp from the API as a message would show it: "Thu 1 Jul 2027, 09:00". */
export function londonTime(timestamp: unknown): string | null {
	if (typeof timestamp !== 'string') return null;
	const moment = DateTime.fromISO(timestamp, { zone: CLINIC_ZONE, locale: 'en-US' });
	return moment.isValid ? moment.toFormat('ccc d LLL yyyy, HH:mm') : null;
}
