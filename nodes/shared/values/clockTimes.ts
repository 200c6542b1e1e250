import { Refusal } from './refusal';
import { tidy } from './text';

export interface ClockTime {
	hour: number;
	minute: number;
	second: number;
}

const SECONDS_PER_DAY = 86_400;
const WRITTEN = /^(\d{1,2})(?:[:.](\d{2})(?::(\d{2})(?:[.,]\d+)?)?)? ?(?:([ap])\.?m\.?)?$/i;

function notATime(): Refusal {
	return new Refusal('is not a time of day', 'Write it like 09:30 or 2:15pm.');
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

export function readWrittenTime(text: string): ClockTime {
	if (/^(noon|midday)$/i.test(text)) return { hour: 12, minute: 0, second: 0 };
	const [, hours, minutes, seconds, half] = WRITTEN.exec(text) ?? [];
	// A bare "9" could be morning or evening.
	if (!hours || (!minutes && !half)) throw notATime();
	const time = { hour: Number(hours), minute: Number(minutes ?? 0), second: Number(seconds ?? 0) };
	if (half) {
		if (time.hour < 1 || time.hour > 12) throw notATime();
		time.hour = (time.hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
	}
	if (time.hour > 23 || time.minute > 59 || time.second > 59) throw notATime();
	return time;
}

/** `HH:MM:SS`, left in the clinic's local time. */
export function parseClockTime(value: unknown): string {
	const text = tidy(value);
	const { hour, minute, second } = /^(0|0?\.\d+)$/.test(text)
		? timeFromDayFraction(Number(text))
		: readWrittenTime(text);
	return [hour, minute, second].map((part) => String(part).padStart(2, '0')).join(':');
}
