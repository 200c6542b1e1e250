import { IANAZone } from 'luxon';

import { parseClockTime } from '../values/clockTimes';
import { CLINIC_ZONE } from '../values/dates';
import { InvalidValue } from '../values/invalidValue';
import { tidy } from '../values/text';
import { readWrittenDate } from '../values/writtenDates';
import type { Column } from './layout';

/** A cell that holds a day, a time of day or both. Sheets put either under "Start" or "Date". */
export interface Moment {
	/** `YYYY-MM-DD` */
	day?: string;
	/** `HH:MM:SS` */
	clock?: string;
	/** The cell, where it holds both and so may have an offset of its own. */
	whole?: string;
	/** Where its heading names one, as "Start (UTC)" does. */
	zone?: string;
}

export function parseMoment(text: string): Moment {
	const { day, time } = readWrittenDate(tidy(text));
	// Exports give a day alone as its midnight.
	if (!time || time.hour + time.minute + time.second === 0) return { day };
	const clock = [time.hour, time.minute, time.second].map((part) => String(part).padStart(2, '0'));
	return { day, clock: clock.join(':'), whole: text };
}

export function parseTimeCell(text: string): Moment {
	if (/^\d{5}(\.\d+)?$|\d{8}|\d[-/]\w+[-/]\d|\d\.\d+\.\d{4}| \d{4}\b/.test(text))
		return parseMoment(text);
	// A spreadsheet takes 9.30, 14.00 and 0930 for numbers, and drops their zeros. 9.5 stays in doubt.
	const restored = text
		.replace(/^([1-9]\d?\.[1-4])$/, (time) => `${time}0`)
		.replace(/^(1[3-9]|2[0-3])$/, '$1:00')
		.replace(/^[7-9]\d\d$/, '0$&');
	return { clock: parseClockTime(restored) };
}

/** The reader of a column of moments, whose heading may say that they are in UTC. */
export function zonedBy(
	parse: (text: string) => Moment,
): (text: string, at: { heading: string[] }) => Moment {
	return (text, { heading }) => ({
		...parse(text),
		...(heading.includes('utc') && { zone: 'UTC' }),
	});
}

export function mergeMoments(one: Moment = {}, other: Moment = {}): Moment {
	const parts = ['day', 'clock'] as const;
	if (parts.some((part) => one[part] && other[part] && one[part] !== other[part])) {
		throw new InvalidValue('is given twice, and the two differ', 'Correct one of them.');
	}
	return {
		day: one.day ?? other.day,
		clock: other.clock ?? one.clock,
		whole: other.whole ?? one.whole,
		zone: other.zone ?? one.zone,
	};
}

/** The text of the one moment that a date cell and a time cell give together, and its zone. */
export function joinMoments(
	date?: Moment,
	time?: Moment,
	rowsZone?: string,
): [text: string, zone?: string] {
	const { day, clock = '', whole, zone = rowsZone } = mergeMoments(date, time);
	if (!day) throw new InvalidValue('has no date', 'Add the day, like 01/07/2027.');
	return [whole ?? `${day} ${clock}`.trim(), zone];
}

const LONDON =
	/^(\((utc|gmt)[^)]*\) )?(gmt standard time|uk( time)?|united kingdom|uk, ireland.*|([a-z]+, )*london( time)?)$/i;
const REGION_AND_CITY =
	/^(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)\/[\w/-]+$/i;

export function isLondon(zone: string): boolean {
	return zone === CLINIC_ZONE || LONDON.test(zone);
}

function parseZone(written: string): string {
	const text = tidy(written);
	if (isLondon(text)) return CLINIC_ZONE;
	if (/^((etc\/)?utc|z)$/i.test(text)) return 'UTC';
	if (/^(gmt|bst)$/i.test(text)) return text.toUpperCase();
	const offset = /^(?:utc|gmt)? ?([+-](?:0?\d|1[0-4]))(?::?([0-5]\d))?$/i.exec(text);
	if (offset) return `UTC${offset[1]}:${offset[2] ?? '00'}`;
	// Abbreviations are refused: IST is Irish or Indian, and EST is often written all year.
	if (REGION_AND_CITY.test(text) && IANAZone.create(text).isValid) return text;
	throw new InvalidValue('is not a time zone', 'Write it like Europe/London or UTC.');
}

export const zoneColumn: Column<string> = {
	label: 'Time Zone',
	headings: ['UTC Offset', 'GMT Offset'],
	keywords: ['Time Zone'],
	sign: { marks: (text) => REGION_AND_CITY.test(text) || /^(UTC|[ECMP][SD]T|CES?T)$/.test(text) },
	parse: parseZone,
};
