import type { ClockTime } from './clockTimes';
import { readWrittenTime, SECONDS_PER_DAY, timeFromDayFraction } from './clockTimes';
import { InvalidValue } from './invalidValue';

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

/** Chooses the century of a two-digit year, given each `YYYY-MM-DD` that the date could be. */
export type DayTest = (day: string) => boolean;

type DateParts = Record<string, string | undefined>;

const DATE_BOX_ADVICE = 'Pick it from the calendar, or write it like 2027-07-01 09:00:00.';
const ADVICE = [
	'Write the day first and the year in full, like 03/04/1985 or 3 April 1985.',
	DATE_BOX_ADVICE,
] as const;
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

/** Laboratories run the day and the time together, as HL7 does: 202611240930. */
const LAB_TIME = /^((?:19|20)\d{6})(\d{4}(?:\d{2})?(?:[+-]\d{4})?)$/;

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
		throw new InvalidValue('is a year or a number alone, with no day and month', ...ADVICE);
	}
	if (serial >= LAST_SERIAL + 1) throw new InvalidValue('has an unlikely year', ...ADVICE);
	// Rounded before it is split, since a formula can leave a serial just short of its day.
	const seconds = Math.round(serial * SECONDS_PER_DAY);
	const fraction = (seconds % SECONDS_PER_DAY) / SECONDS_PER_DAY;
	return {
		day: isoDay(new Date(Date.UTC(1899, 11, 30, 0, 0, seconds))),
		time: fraction > 0 ? timeFromDayFraction(fraction) : undefined,
	};
}

function fullYear(year: string, monthAndDay: number[], isLikely?: DayTest): number {
	if (year.length === 4) return Number(year);
	const ending = monthAndDay.map((part) => String(part).padStart(2, '0')).join('-');
	const [only, other] = [`19${year}`, `20${year}`].filter((each) =>
		isLikely?.(`${each}-${ending}`),
	);
	if (only && !other) return Number(only);
	throw new InvalidValue('has a two-digit year, so its century is unknown', ...ADVICE);
}

function hasMonthFirst({ day, month }: DateParts): boolean {
	return Number(month) > 12 && Number(day) <= 12;
}

function calendarDay(parts: DateParts, isLikely?: DayTest): Date {
	const { month = '', day = '' } = parts;
	const monthNumber = /^\d/.test(month)
		? Number(month)
		: MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
	const year = fullYear(parts.year ?? '', [monthNumber, Number(day)], isLikely);
	if (year < FIRST_YEAR || year > LAST_YEAR)
		throw new InvalidValue('has an unlikely year', ...ADVICE);
	if (hasMonthFirst(parts)) {
		throw new InvalidValue('seems to have its day and month swapped', ...ADVICE);
	}
	const date = new Date(Date.UTC(year, monthNumber - 1, Number(day)));
	if (date.getUTCMonth() + 1 === monthNumber) return date;
	throw new InvalidValue('is not a day in the calendar', ...ADVICE);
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
		throw new InvalidValue(
			'has more than one time, or an unclear offset',
			'Give one time, like 01/07/2027 09:00 or 2027-07-01T09:00:00-04:00.',
			DATE_BOX_ADVICE,
		);
	}
	const time = readWrittenTime(clock);
	if (sign) return { time, offset: (sign === '-' ? -1 : 1) * (Number(h) * 60 + Number(m)) };
	if (!name) return { time };
	if (/bst/i.test(name)) return { time, offset: 60, mayMeanLondon: true };
	return { time, offset: 0, mayMeanLondon: /gmt/i.test(name) && !hasSeconds };
}

function notADate(text: string): InvalidValue {
	return /^\d{6,}$/.test(text)
		? new InvalidValue('is a run of digits that could be read in more than one way', ...ADVICE)
		: new InvalidValue('is not a date', ...ADVICE);
}

function partsOf(text: string): DateParts | undefined {
	const dateText = text.replace(WEEKDAY, '').replace(LAB_TIME, '$1T$2');
	return FORMS.find((form) => form.test(dateText))?.exec(dateText)?.groups;
}

export function readWrittenDate(text: string, isLikely?: DayTest): WrittenDate {
	if (/^[1-9]\d{0,4}(\.\d+)?$/.test(text)) return fromSerial(Number(text));

	const parts = partsOf(text);
	if (!parts) throw notADate(text);

	const date = calendarDay(parts, isLikely);
	const weekday = WEEKDAY.exec(text)?.[1]?.toLowerCase();
	if (weekday && weekday !== WEEKDAYS[date.getUTCDay()]) {
		throw new InvalidValue('names a weekday that the date does not fall on', 'Check the date.');
	}
	return { day: isoDay(date), ...(parts.rest && timeAndOffset(parts.rest, parts.joint === 'T')) };
}
