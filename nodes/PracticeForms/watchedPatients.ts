import { Failure } from '../shared/api/failure';
import { DAY_MS } from '../shared/api/windows';
import { fields, required, shownWhen } from '../shared/fields/field';
import { listId, patientId } from '../shared/fields/locators';
import type { ParametersOf } from '../shared/fields/valueTypes';
import { API } from '../shared/model/api';
import { memberPatientId, ownerIds } from '../shared/model/owners';
import type { FormResponse } from '../shared/model/records/forms';
import type { ListMember, Patient } from '../shared/model/records/people';
import type { Booking } from '../shared/model/records/scheduling';
import { bookingsStarting, changedSince } from '../shared/triggers/sources/bookings';
import type { Source, Span } from '../shared/triggers/sources/source';
import { shortHash } from '../shared/triggers/hashes';
import { timeOf } from '../shared/triggers/time';
import { wholeNumberBetween } from '../shared/values/numbers';
import type { Roster } from './responseSource';
import { responsesOf } from './responseSource';

export const watchFields = fields(
	{
		displayName: 'Patients to Watch',
		name: 'watch',
		type: 'options',
		noDataExpression: true,
		options: [
			{ name: 'Patients With a Booking', value: 'booked', description: 'A recent or coming one' },
			{ name: 'Chosen Patients', value: 'chosen' },
			{ name: 'Members of a List', value: 'list' },
			{ name: 'Everyone', value: 'everyone', description: 'Slow in a large practice' },
		],
		default: 'booked',
	},
	...shownWhen(
		'watch',
		['booked'],
		{
			displayName: 'Days Back',
			name: 'daysBack',
			type: 'number',
			typeOptions: { minValue: 0, maxValue: 365 },
			required: true,
			default: 7,
			description: 'Watch patients whose booking started up to this many days ago',
			wire: { parse: wholeNumberBetween(0, 365) },
		},
		{
			displayName: 'Days Ahead',
			name: 'daysAhead',
			type: 'number',
			typeOptions: { minValue: 0, maxValue: 365 },
			required: true,
			default: 30,
			description: 'Watch patients whose booking starts up to this many days from now',
			wire: { parse: wholeNumberBetween(0, 365) },
		},
	),
	...shownWhen('watch', ['chosen'], {
		displayName: 'Patients',
		name: 'patients',
		type: 'fixedCollection',
		typeOptions: { multipleValues: true },
		placeholder: 'Add patient',
		default: {},
		options: [{ displayName: 'Patient', name: 'patient', values: [required(patientId)] }],
	}),
	...shownWhen('watch', ['list'], required(listId)),
	{
		displayName:
			'Forms can only be read one patient at a time. Polling each minute, expect a delay of up to 3 minutes for 100 watched patients, 40 minutes for 1,250 and 5 hours for 10,000, and the first reading takes as long. A form that this n8n sent within the hour takes up to 3 minutes.',
		name: 'delayNotice',
		type: 'notice',
		default: '',
	},
);

type Settings = ParametersOf<typeof watchFields>;

function chosen({ patients = [] }: Settings): Roster<never> {
	const ids = patients.flatMap((each) => ownerIds(each, 'patient'));
	if (ids.length === 0) {
		throw new Failure("'Patients' is empty", "Add a patient, or change 'Patients to Watch'.");
	}
	const name = shortHash(ids.toSorted());
	return { name, lists: () => [], patientsIn: () => [], chosen: ids.map((id) => ({ id })) };
}

function members(list_id: string): Roster<ListMember> {
	const lists: Roster<ListMember>['lists'] = () => [
		{ endpoint: API.listMembers.list, ids: { list_id } },
	];
	return {
		name: list_id,
		lists,
		patientsIn: (records) => records.map((member) => ({ id: memberPatientId(member) })),
		news: { priority: 'routine', everyMinutes: 15, lists },
	};
}

const everyone: Roster<Patient> = {
	name: 'everyone',
	lists: () => [{ endpoint: API.patients.list }],
	patientsIn: (patients) => patients.map(({ id }) => ({ id })),
	hasEveryone: true,
};

function booked({ daysBack = 0, daysAhead = 0 }: Settings): Roster<Booking> {
	// From the span's start, so that nobody drops out of sight while n8n is down.
	const range = ({ from, now }: Span): [number, number] => [
		from - daysBack * DAY_MS,
		now + daysAhead * DAY_MS,
	];
	return {
		name: `booked ${daysBack} ${daysAhead}`,
		lists: (span) => bookingsStarting(...range(span)),
		patientsIn: (bookings) =>
			bookings.map((booking) => ({
				id: ownerIds(booking, 'patient')[0] ?? '',
				visitAt: timeOf(booking.start_time),
				bookedAt: timeOf(booking.created_at),
			})),
		news: {
			priority: 'live',
			everyMinutes: 2,
			lists: (span) => bookingsStarting(...range(span), changedSince(span.from)),
		},
	};
}

export function watchedResponses(settings: Settings): Source<FormResponse> {
	switch (settings.watch) {
		case 'chosen':
			return responsesOf(chosen(settings));
		case 'list':
			return responsesOf(members(settings.listId ?? ''));
		case 'everyone':
			return responsesOf(everyone);
		default:
			return responsesOf(booked(settings));
	}
}
