import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../shared/api/failure';
import { recordsOf, stringOf } from '../shared/api/json';
import { ownerIds } from '../shared/api/ownership';
import { DAY_MS } from '../shared/api/windows';
import type { Field } from '../shared/fields/field';
import { required, shownWhen } from '../shared/fields/field';
import { listId, patientId } from '../shared/fields/locators';
import { bookingsStarting } from '../shared/polling/sources/bookings';
import type { Roster } from '../shared/polling/sources/perPatient';
import { wholeNumberBetween } from '../shared/values/numbers';

export const watchFields: Field[] = [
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
			'Forms can only be read one patient at a time. Polling each minute, expect a delay of up to 4 minutes for 100 watched patients, 35 minutes for 1,000 and 6 hours for 10,000. Patients known to have a form outstanding are checked first, which can double the delay for the others.',
		name: 'delayNotice',
		type: 'notice',
		default: '',
	},
];

function owners(records: IDataObject[]): string[] {
	return records.flatMap((record) => ownerIds(record, 'patient').slice(0, 1));
}

function chosenPatients({ patients }: IDataObject): Roster {
	const ids = owners(recordsOf(patients));
	if (ids.length > 0) return { lists: () => [], patientIds: () => ids, isChosen: true };
	throw new Failure("'Patients' is empty", "Add a patient, or change 'Patients to Watch'.");
}

/** A member's fields are not specified: it may name its patient, or be the patient. */
function memberPatients(members: IDataObject[]): string[] {
	return members.flatMap((member) => owners([member])[0] ?? stringOf(member.id) ?? []);
}

export function rosterOf(settings: IDataObject): Roster {
	switch (settings.watch) {
		case 'chosen':
			return chosenPatients(settings);
		case 'list':
			return {
				lists: () => [{ path: `/v1/lists/${settings.listId as string}/members` }],
				patientIds: memberPatients,
			};
		case 'everyone':
			return {
				lists: () => [{ path: '/v1/patients', scope: 'patients.read' }],
				patientIds: (patients) => patients.flatMap(({ id }) => stringOf(id) ?? []),
			};
		default:
			return {
				// From the span's start, so that nobody drops out of sight while n8n is down.
				lists: ({ from, now, isTest }) =>
					bookingsStarting(
						(isTest ? now : from) - Number(settings.daysBack) * DAY_MS,
						now + Number(settings.daysAhead) * DAY_MS,
					),
				patientIds: owners,
			};
	}
}
