import { DateTime } from 'luxon';

import { InvalidValue } from './invalidValue';

/** The API schedules in this zone, whatever n8n's own is. */
export const CLINIC_ZONE = 'Europe/London';

function isJsDate(value: unknown): value is Date {
	// `instanceof` fails for a date made in an expression's own realm.
	return Object.prototype.toString.call(value) === '[object Date]';
}

/** Whether an expression gave a Luxon value or a JavaScript date. */
export function isMoment(value: unknown): value is DateTime | Date {
	return isJsDate(value) || (DateTime.isDateTime(value) && typeof value.toISO === 'function');
}

/** ISO 8601 text. A JavaScript date has no zone of its own, so it takes the clinic's. */
export function momentToText(moment: DateTime | Date): string {
	const zoned = isJsDate(moment)
		? DateTime.fromMillis(moment.getTime(), { zone: CLINIC_ZONE })
		: moment;
	const text = zoned.toISO();
	if (text) return text;
	throw new InvalidValue('is an invalid date', 'Check the expression that builds it.');
}
