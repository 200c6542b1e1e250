import type { ClockTime } from './clockTimes';
import { readWrittenTime, SECONDS_PER_DAY, timeFromDayFraction } from './clockTimes';
import { Refusal } from './refusal';

/** A date as someone wrote it, before any time zone is assumed. */
export interface WrittenDate {
	/** `YYYY-MM-DD` */
	day: string;
	time?: ClockTime;
	/** Minutes ahead of UTC, where the text says so. */
	offset?: number;
	/** The offset comes from a typed GMT or BST, which people use all year to mean "UK time". */
	mayMeanLondon?: boolean;
}

const ADVICE = 'Write the day first and the year in full, like 03/04/1985 or 3 April 1985.';
const MONTHS =
	'january february march april may june july august september october november december'.split(
		' ',
	);
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const WEEKDAY = new RegExp(`^(${WEEKDAYS.join('|')})[a-z]*\\.?,? (?:the )?`, 'i');

const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>\d{4}|\d{2})`;
const MONTH_NAME = String.raw`(?<month>[a-z]{3,9})\.?`;
// Neither 19 nor 20 is a month, so eight digits fit at most one of the two compact forms.
const COMPACT_YEAR = String.raw`(?<year>(?:19|20)\d{2})`;
const COMPACT_MONTH = String.raw`(?<month>0\d|1[0-2])`;
const FORMS = [
	String.raw`(?<year>\d{4})[-/.](?<month>\d{1,2}|[a-z]{3,9})[-/.](?<day>\d{1,2})`,
	String.raw`${COMPACT_YEAR}${COMPACT_MONTH}(?<day>\d{2})`,
	String.raw`(?<day>\d{2})${COMPACT_MONTH}${COMPACT_YEAR}`,
	String.raw`${DAY}(?: ?[-/.] ?| )(?<month>\d{1,2})(?: ?[-/.] ?| )${YEAR}`,
	String.raw`${DAY}(?: of)?[-/. ]{0,3}${MONTH_NAME}[-/, ]{0,3}${YEAR}`,
	String.raw`${MONTH_NAME}[- ]${DAY}[-, ]{1,2}${YEAR}`,
].map((form) => new RegExp(`^${form}(?:(?<joint>T|,? (?:at |@ ?|- )?)(?<rest>.+))?$`, 'i'));

const OFFSET = String.raw`(?<base>UTC|GMT)?(?<sign>[+-])(?<h>\d{1,2})(?::?(?<m>\d{2}))?`;
const ZONE = new RegExp(String.raw` ?(?:(?<name>Z|UTC|GMT|BST)|${OFFSET})(?: \(.*\))?$`, 'i');

const FIRST_YEAR = 1900;
const LAST_YEAR = 2200;
/** 31 December 2099. Beyond it lie only placeholders such as 99999. */
const LAST_SERIAL = 73_050;

function isoDay(date: Date): string {
	return date.toISOString().slice(0, 10);
}

function fromSerial(serial: number): WrittenDate {
	// A serial this small would be a day in 1906 at the latest.
	if (serial <= LAST_YEAR) {
		throw new Refusal('is a year or a number alone, with no day and month', ADVICE);
	}
	if (serial >= LAST_SERIAL + 1) throw new Refusal('has an unlikely year', ADVICE);
	// Rounded before it is split, since a formula can leave a serial just short of its day.
	const seconds = Math.round(serial * SECONDS_PER_DAY);
	const fraction = (seconds % SECONDS_PER_DAY) / SECONDS_PER_DAY;
	return {
		day: isoDay(new Date(Date.UTC(1899, 11, 30, 0, 0, seconds))),
		time: fraction > 0 ? timeFromDayFraction(fraction) : undefined,
	};
}

function calendarDay(parts: Record<string, string | undefined>): Date {
	const { year = '', month = '', day = '' } = parts;
	if (year.length < 4) throw new Refusal('has a two-digit year, so its century is unknown', ADVICE);
	if (Number(year) < FIRST_YEAR || Number(year) > LAST_YEAR) {
		throw new Refusal('has an unlikely year', ADVICE);
	}
	const monthNumber = /^\d/.test(month)
		? Number(month)
		: MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
	if (monthNumber > 12 && Number(day) <= 12) {
		throw new Refusal('seems to have its day and month swapped', ADVICE);
	}
	const date = new Date(Date.UTC(Number(year), monthNumber - 1, Number(day)));
	if (date.getUTCMonth() + 1 === monthNumber) return date;
	throw new Refusal('is not a day in the calendar', ADVICE);
}

function timeAndOffset(text: string, isIso: boolean): Omit<WrittenDate, 'day'> {
	const zone = ZONE.exec(text);
	const clock = text.slice(0, zone?.index);
	const { name, base, sign, h = 0, m = 0 } = zone?.groups ?? {};
	// Programs write seconds, and people do not.
	const hasSeconds = /^(\d+:\d+:\d|\d{6})/.test(clock);
	// "09:00-10:00" is a span of time, not nine o'clock in Hawaii.
	const mayBeSpan =
		sign === '-' && !base && !hasSeconds && (!isIso || Number(h) >= Number(clock.slice(0, 2)));
	if (mayBeSpan || Number(h) > 14 || Number(m) > 59) {
		throw new Refusal(
			'has more than one time, or an unclear offset',
			'Give one time, like 01/07/2027 09:00 or 2027-07-01T09:00:00-04:00.',
		);
	}
	const time = readWrittenTime(clock);
	if (sign) return { time, offset: (sign === '-' ? -1 : 1) * (Number(h) * 60 + Number(m)) };
	if (!name) return { time };
	if (/bst/i.test(name)) return { time, offset: 60, mayMeanLondon: true };
	return { time, offset: 0, mayMeanLondon: /gmt/i.test(name) && !hasSeconds };
}

function notADate(text: string): Refusal {
	return /^\d{6,}$/.test(text)
		? new Refusal('is a run of digits that could be read in more than one way', ADVICE)
		: new Refusal('is not a date', ADVICE);
}

export function readWrittenDate(text: string): WrittenDate {
	if (/^[1-9]\d{0,4}(\.\d+)?$/.test(text)) return fromSerial(Number(text));

	const dateText = text.replace(WEEKDAY, '');
	const parts = FORMS.map((form) => form.exec(dateText)?.groups).find(Boolean);
	if (!parts) throw notADate(text);

	const date = calendarDay(parts);
	const weekday = WEEKDAY.exec(text)?.[1]?.toLowerCase();
	if (weekday && weekday !== WEEKDAYS[date.getUTCDay()]) {
		throw new Refusal('names a weekday that the date does not fall on', 'Check the date.');
	}
	return { day: isoDay(date), ...(parts.rest && timeAndOffset(parts.rest, parts.joint === 'T')) };
}
