import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import { dayWindows } from '../shared/api/windows';
import { field, fields } from '../shared/fields/field';
import { byIdOnly } from '../shared/fields/locators';
import type { ValuesOf } from '../shared/fields/valueTypes';
import type { Slot } from '../shared/model/records/scheduling';
import { asSent } from '../shared/model/shape';
import { CLINIC_ZONE, londonTime, parseDate, timestamp } from '../shared/values/dates';

export const MINUTE_MS = 60_000;

/** How far ahead a search for free slots goes. */
export const DAYS_SEARCHED = 180;

export const roomId = field({
	displayName: 'Room',
	name: 'roomId',
	type: 'resourceLocator',
	default: { mode: 'id', value: '' },
	description: 'Rooms cannot be listed. A free slot gives the ID of its own.',
	...byIdOnly,
});

export const dateRange = fields(
	{
		displayName: 'Start Date',
		name: 'startDate',
		type: 'dateTime',
		required: true,
		default: '',
		wire: { parse: parseDate },
	},
	{
		displayName: 'End Date',
		name: 'endDate',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'This day is included',
		wire: { parse: parseDate },
	},
);

/** Splits the days of a clinician's slots or agenda into the spans that the API lists at once. */
export function splitDays({
	windowDays,
}: {
	windowDays: number;
}): (range: ValuesOf<typeof dateRange>) => IDataObject[] {
	return ({ start_date, end_date }) =>
		dayWindows(start_date, end_date, windowDays).map(([from, to]) => ({
			start_date: from,
			end_date: to,
		}));
}

/** A time as the practice's clocks show it. It is invalid, and its number NaN, where there is none. */
export function atClinic(time: string | null | undefined): DateTime {
	return DateTime.fromISO(String(time), { zone: CLINIC_ZONE });
}

export function epochMs(time: string | null | undefined): number {
	// Zones are slow, and the API's own times need none.
	return String(time).endsWith('Z') ? Date.parse(String(time)) : atClinic(time).toMillis();
}

/** The end of a visit, where both its start and its length are known. */
export function later(start: string | null | undefined, lengthMs: number): string | undefined {
	const end = epochMs(start) + lengthMs;
	return lengthMs > 0 && Number.isFinite(end) ? timestamp(end) : undefined;
}

/** `YYYY-MM-DD`, so many days from the day on which a time falls at the practice. */
export function clinicDate(time: string, days: number = 0): string {
	return atClinic(time).plus({ days }).toISODate() ?? '';
}

/** The API's times are in UTC, so anyone who repeats one in summer is an hour early. */
export function londonTimes({ start_time, end_time }: Slot): IDataObject {
	return { start_time_london: londonTime(start_time), end_time_london: londonTime(end_time) };
}

export function withLondonTimes(slot: Slot): Slot {
	return { ...(asSent(slot) as Slot), ...londonTimes(slot) };
}
