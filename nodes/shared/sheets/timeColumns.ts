import { parseClockTime } from '../values/clockTimes';
import { InvalidValue } from '../values/invalidValue';
import { tidy } from '../values/text';
import { readWrittenDate } from '../values/writtenDates';

/** A cell that holds a day, a time of day or both. Sheets put either under "Start" or "Date". */
export interface Moment {
	/** `YYYY-MM-DD` */
	day?: string;
	/** `HH:MM:SS` */
	clock?: string;
	/** The cell, where it holds both and so may have an offset of its own. */
	whole?: string;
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

/** The text of the one moment that a date cell and a time cell give together. */
export function joinMoments(date: Moment = {}, time: Moment = {}): string {
	if (
		(['day', 'clock'] as const).some(
			(part) => date[part] && time[part] && date[part] !== time[part],
		)
	) {
		throw new InvalidValue('is given twice, and the two differ', 'Correct one of them.');
	}
	const day = date.day ?? time.day;
	if (!day) throw new InvalidValue('has no date', 'Add the day, like 01/07/2027.');
	return time.whole ?? date.whole ?? `${day} ${time.clock ?? ''}`.trim();
}
