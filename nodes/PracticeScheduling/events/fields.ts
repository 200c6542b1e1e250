import type { Collection } from '../../shared/fields/common';
import { filters } from '../../shared/fields/common';
import type { Field } from '../../shared/fields/field';
import { field, fields } from '../../shared/fields/field';
import { clinicianId, locationId, serviceId } from '../../shared/fields/locators';
import type { ParametersOf } from '../../shared/fields/valueTypes';
import type { Booking } from '../../shared/model/records/scheduling';
import { RECALL_STATUSES } from '../../shared/model/visits';
import { isWanted } from '../../shared/triggers/fields';
import { InvalidValue } from '../../shared/values/invalidValue';
import { parseNumber, wholeNumberBetween } from '../../shared/values/numbers';
import { bookingStatuses, cancellationReasons } from '../booking/choices';

const MAX_HOURS = 720;

const placeFilters = fields(clinicianId, locationId, serviceId);

export function bookingFilters<const F extends Field[]>(
	...fields: F
): Collection<[...typeof placeFilters, ...F]> {
	return filters(...placeFilters, ...fields);
}

export function passesBookingFilters(
	booking: Booking,
	settings: ParametersOf<[...typeof placeFilters, typeof liveStatuses]>,
): boolean {
	return (
		isWanted(booking.clinician?.id, settings.clinicianId) &&
		isWanted(booking.location?.id, settings.locationId) &&
		isWanted(booking.service?.id, settings.serviceId) &&
		isWanted(booking.status, settings.statuses)
	);
}

const diaryStatuses = bookingStatuses.filter(
	({ value }) => !RECALL_STATUSES.includes(String(value)),
);

export const newStatuses = field({
	displayName: 'New Status',
	name: 'statuses',
	type: 'multiOptions',
	options: diaryStatuses,
	default: [],
	description: 'Fire when the status becomes one of these. With none chosen, any change fires.',
});

export const comparisonNotice = field({
	displayName:
		'Changes can only be found by comparing. The first reading takes a minute for every 1,500 visits, the coming ones first, and a change before it gets to a visit is lost. Several changes between two readings count as one. Polling each minute, expect a delay of up to 2 minutes for visits in the next 4 weeks, and up to 5 minutes for others.',
	name: 'delayNotice',
	type: 'notice',
	default: '',
});

export const liveStatuses = field({
	displayName: 'Status',
	name: 'statuses',
	type: 'multiOptions',
	options: diaryStatuses.filter(({ value }) => value !== 'canceled'),
	default: [],
	description: 'Only bookings that have one of these statuses',
});

const cancellationSources = [
	{ name: 'API', value: 'api', description: 'A workflow or another integration' },
	{ name: 'App', value: 'app' },
	{ name: 'Automation', value: 'automation' },
	{ name: 'Patient', value: 'patient' },
	{ name: 'Staff Member', value: 'staff_member' },
];

export const cancellationFilters = fields(
	{
		displayName: 'Only These Reasons',
		name: 'cancellationReasons',
		type: 'multiOptions',
		options: cancellationReasons,
		default: [],
	},
	{
		displayName: 'Leave Out These Reasons',
		name: 'excludedCancellationReasons',
		type: 'multiOptions',
		options: cancellationReasons,
		default: [],
		description: "Choose 'Rescheduled' to ignore visits that were only moved",
	},
	{
		displayName: 'Only These Sources',
		name: 'cancellationSources',
		type: 'multiOptions',
		options: cancellationSources,
		default: [],
		description: 'Who canceled the booking',
	},
	{
		displayName: 'Leave Out These Sources',
		name: 'excludedCancellationSources',
		type: 'multiOptions',
		options: cancellationSources,
		default: [],
		description: "Choose 'API' so that a workflow does not react to its own cancellations",
	},
	{
		displayName: 'Include Canceled Recalls',
		name: 'includeRecalls',
		type: 'boolean',
		default: false,
		description: 'Whether a canceled recall, which has no appointment time, also counts',
	},
);

export const rangeOptions = fields(
	{
		displayName: 'Days Ahead',
		name: 'daysAhead',
		type: 'number',
		typeOptions: { minValue: 1, maxValue: 1825 },
		default: 365,
		description:
			'Watch bookings that start up to this many days from now. A visit that is moved further off goes unnoticed until it is this near again. Every 30 days cost one more request each 4 minutes.',
		wire: { parse: wholeNumberBetween(1, 1825) },
	},
	{
		displayName: 'Days Back',
		name: 'daysBack',
		type: 'number',
		typeOptions: { minValue: 0, maxValue: 1825 },
		default: 30,
		description: 'Watch bookings that started up to this many days ago',
		wire: { parse: wholeNumberBetween(0, 1825) },
	},
);

function hoursFrom(min: number): (value: unknown) => number {
	return (value) => {
		const hours = parseNumber(value);
		if (hours >= min && hours <= MAX_HOURS) return hours;
		throw new InvalidValue(
			'is out of range',
			`Give a number of hours from ${min} to ${MAX_HOURS}.`,
		);
	};
}

export const hoursBefore = field({
	displayName: 'Hours Before Start',
	name: 'hoursBefore',
	type: 'number',
	typeOptions: { minValue: 0.25, maxValue: MAX_HOURS },
	required: true,
	default: 24,
	description: 'A visit that is booked or moved at shorter notice fires at once',
	wire: { parse: hoursFrom(0.25) },
});

export const hoursAfter = field({
	displayName: 'Hours After End',
	name: 'hoursAfter',
	type: 'number',
	typeOptions: { minValue: 0, maxValue: MAX_HOURS },
	required: true,
	default: 2,
	description:
		"Canceled visits never fire. Those marked 'Did Not Attend' fire only if the Status filter names them.",
	wire: { parse: hoursFrom(0) },
});
