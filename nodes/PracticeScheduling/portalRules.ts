import { Failure } from '../shared/api/failure';
import { field } from '../shared/fields/field';
import { numberBetween } from '../shared/values/numbers';
import { MINUTE_MS } from './diary';

// The API applies none of the patient portal's rules, to a slot or to a booking.

const HOURS_IN_A_YEAR = 8760;

export const minimumNotice = field({
	displayName: 'Minimum Notice (Hours)',
	name: 'minimumNoticeHours',
	type: 'number',
	typeOptions: { minValue: 0 },
	default: 24,
	description:
		"Leaves out the slots that start sooner than this from now. The patient portal's own notice does not apply here.",
	wire: { parse: numberBetween(0, HOURS_IN_A_YEAR), neverBlank: true },
});

export const onlyBookableOnline = field({
	displayName: 'Only Bookable Online',
	name: 'onlyBookableOnline',
	type: 'boolean',
	default: true,
	description: 'Whether to find no slots for a service that patients cannot book online',
	wire: { neverBlank: true },
});

export function soonestStart(noticeHours = 0): number {
	return Date.now() + noticeHours * 60 * MINUTE_MS;
}

export function notBookableOnline(): Failure {
	const [message, advice] = [
		'This service cannot be booked online',
		'The practice has to book it.',
	];
	return new Failure(message, advice, { plain: `${message}. ${advice}` });
}
