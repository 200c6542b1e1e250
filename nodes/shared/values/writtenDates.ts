import { DateTime, Info } from 'luxon';

import type { ClockTime } from './clockTimes';
import { readWrittenTime, timeFromDayFraction } from './clockTimes';
import { Refusal } from './refusal';

/** A date as someone wrote it, before any time zone is assumed. */
export interface WrittenDate {
	/** `YYYY-MM-DD` */
	day: string;
	time?: ClockTime;
	/** Minutes ahead of UTC, where the text says so. */
	offset?: number;
}

const ADVICE = 'Write the day first and the year in full, like 03/04/1985 or 3 April 1985.';
const MONTHS = Info.months('long', { locale: 'en' }).map((month) => month.toLowerCase());
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>\d{4}|\d{2})`;
const MONTH_NAME = String.raw`(?<month>[a-z]{3,9})\.?`;
const FORMS = [
	String.raw`(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})`,
	String.raw`(?<year>(?:19|20)\d{2})(?<month>[01]\d)(?<day>\d{2})`,
	String.raw`${DAY}(?: ?[-/.] ?| )(?<month>\d{1,2})(?: ?[-/.] ?| )${YEAR}`,
	String.raw`${DAY}(?: of)?[-/. ]{0,2}${MONTH_NAME}[-/, ]{0,2}${YEAR}`,
	String.raw`${MONTH_NAME}[- ]${DAY}[-, ]{1,2}${YEAR}`,
].map((form) => new RegExp(`^${form}(?:(?:T|,? (?:at |- )?)(?<rest>.+))?$`, 'i'));

const ZONE =
	/ ?(?:(?<name>Z|UTC|GMT|BST)|(?:UTC|GMT)?(?<sign>[+-])(?<h>\d{2}):?(?<m>\d{2})?)(?: \(.*\))?$/i;

/** Serials up to here could be a year, or a day in 1905 at the latest. */
const LAST_YEAR_LIKE_SERIAL = 2200;
const SERIAL_EPOCH = DateTime.utc(1899, 12, 30);

function fromSerial(serial: number): WrittenDate {
	if (serial <= LAST_YEAR_LIKE_SERIAL) {
		throw new Refusal('is a year or a number alone, with no day and month', ADVICE);
	}
	const days = Math.floor(serial);
	return {
		day: SERIAL_EPOCH.plus({ days }).toFormat('yyyy-MM-dd'),
		time: serial > days ? timeFromDayFraction(serial - days) : undefined,
	};
}

function calendarDay(parts: Record<string, string | undefined>): DateTime {
	const { year = '', month = '', day = '' } = parts;
	if (year.length < 4) throw new Refusal('has a two-digit year, so its century is unknown', ADVICE);
	const monthNumber = /^\d/.test(month)
		? Number(month)
		: MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
	if (monthNumber > 12 && Number(day) <= 12) throw new Refusal('has the month first', ADVICE);
	const date = DateTime.utc(Number(year), monthNumber, Number(day));
	if (!date.isValid) throw new Refusal('is not a day in the calendar', ADVICE);
	if (date.year < 1850 || date.year > 2200) throw new Refusal('has an unlikely year', ADVICE);
	return date;
}

function timeAndOffset(text: string): Pick<WrittenDate, 'time' | 'offset'> {
	const zone = ZONE.exec(text);
	const time = readWrittenTime(text.slice(0, zone?.index));
	if (!zone?.groups) return { time };
	const { name, sign, h = 0, m = 0 } = zone.groups;
	if (name) return { time, offset: name.toUpperCase() === 'BST' ? 60 : 0 };
	// "09:00-10:00" is a span of time, not nine o'clock in Hawaii.
	const isSpan = sign === '-' && /^\d{1,2}[:.]\d{2} ?-/.test(text) && Number(h) >= time.hour;
	if (isSpan || Number(h) > 14 || Number(m) > 59) {
		throw new Refusal('has more than one time, or an unknown offset', 'Give one time, like 09:00.');
	}
	return { time, offset: (sign === '-' ? -1 : 1) * (Number(h) * 60 + Number(m)) };
}

export function readWrittenDate(text: string): WrittenDate {
	if (/^[1-9]\d{0,4}(\.\d+)?$/.test(text)) return fromSerial(Number(text));

	const dateText = text.replace(WEEKDAY, '');
	const parts = FORMS.map((form) => form.exec(dateText)?.groups).find(Boolean);
	if (!parts) throw new Refusal('is not a date', ADVICE);

	const date = calendarDay(parts);
	const weekday = WEEKDAY.exec(text)?.[1]?.toLowerCase();
	if (weekday && weekday !== WEEKDAYS[date.weekday - 1]) {
		throw new Refusal('names a weekday that the date does not fall on', 'Check the date.');
	}
	return { day: date.toFormat('yyyy-MM-dd'), ...(parts.rest && timeAndOffset(parts.rest)) };
}
