import { InvalidValue } from './invalidValue';
import { tidy } from './text';

export interface ClockTime {
	hour: number;
	minute: number;
	second: number;
}

export const SECONDS_PER_DAY = 86_400;
const WRITTEN = /^(\d{1,2})(?:[:.](\d{2})(?:[:.](\d{2})(?:[.,]\d+)?)?)? ?(?:([ap])\.?m\.?)?$/i;
const COMPACT = /^(\d{2})(\d{2})(\d{2})?$/;

function notATime(): InvalidValue {
	return new InvalidValue('is not a time of day', 'Write one time, like 09:30 or 2:15pm.');
}

/** Spreadsheets store a time as the part of the day that has passed. */
export function timeFromDayFraction(fraction: number): ClockTime {
	const seconds = Math.min(Math.round(fraction * SECONDS_PER_DAY), SECONDS_PER_DAY - 1);
	return {
		hour: Math.floor(seconds / 3600),
		minute: Math.floor(seconds / 60) % 60,
		second: seconds % 60,
	};
}

function checkUnambiguous(text: string): void {
	if (/^((12 ?)?midnight|24[:.]?00(:00)?)$/i.test(text)) {
		throw new InvalidValue(
			'is midnight, which could start or end the day',
			'Write 00:00 for its start, or 23:59 for its end.',
		);
	}
	// A clinic that writes 2:30 seldom means the night, but a laboratory may.
	if (/^([1-9]|1[0-2]|[1-6][:.][0-5]\d)$/.test(text)) {
		throw new InvalidValue(
			'has a time that could be before or after noon',
			'Add am or pm, or use the 24-hour clock, like 02:30 or 14:30.',
		);
	}
}

function hourOfDay(hour: number, half?: string): number {
	if (!half) return hour;
	const isAfternoon = half.toLowerCase() === 'p';
	// "14:00pm" only repeats itself, where "14:00am" contradicts itself.
	if (hour > 23 || (isAfternoon ? hour === 0 : hour > 12)) throw notATime();
	return (hour % 12) + (isAfternoon ? 12 : 0);
}

export function readWrittenTime(written: string): ClockTime {
	const text = written.replace(/ ?hrs$/i, '');
	if (/^(12([:.]00)? ?)?(noon|midday)$/i.test(text)) return { hour: 12, minute: 0, second: 0 };
	checkUnambiguous(text);
	const [, hours, minutes, seconds, half] = WRITTEN.exec(text) ?? COMPACT.exec(text) ?? [];
	if (!minutes && !half) throw notATime();
	const time = {
		hour: hourOfDay(Number(hours), half),
		minute: Number(minutes ?? 0),
		second: Number(seconds ?? 0),
	};
	if (time.hour > 23 || time.minute > 59 || time.second > 59) throw notATime();
	return time;
}

/** `HH:MM:SS`, left in the clinic's local time. */
export function parseClockTime(value: unknown): string {
	const text = tidy(value);
	if (typeof value === 'string' && /^0\.[0-5]\d$/.test(text)) {
		throw new InvalidValue(
			'could be minutes past midnight or a fraction of the day',
			'Write it with a colon, like 00:30.',
		);
	}
	const { hour, minute, second } = /^(0|0?\.\d+)$/.test(text)
		? timeFromDayFraction(Number(text))
		: readWrittenTime(text);
	return [hour, minute, second].map((part) => String(part).padStart(2, '0')).join(':');
}
