import { additionalFields, filters, paging, updateFields } from '../../shared/fields/common';
import type { Field } from '../../shared/fields/field';
import { clearable, required, shownWhen } from '../../shared/fields/field';
import {
	clinicianId,
	locationId,
	patientId,
	payorId,
	serviceId,
	serviceVariantId,
} from '../../shared/fields/locators';
import {
	parseAppointmentTime,
	parseDate,
	parseRangeEnd,
	parseRangeStart,
} from '../../shared/values/dates';
import { bookingStatuses, cancellationReasons } from './choices';

const startTime: Field = {
	displayName: 'Start Time',
	name: 'startTime',
	type: 'dateTime',
	default: '',
	description: 'London time, unless the value has an offset of its own',
	wire: { parse: parseAppointmentTime },
};

const recallDueDate: Field = {
	displayName: 'Recall Due Date',
	name: 'recallDueDate',
	type: 'dateTime',
	default: '',
	description: 'The day by which the patient should be seen again',
	wire: { parse: parseDate, grade: 'inferred' },
};

/** Always sent, because the API emails the patient unless it is told not to. */
export const notifyPatient: Field = {
	displayName: 'Notify Patient',
	name: 'notifyPatient',
	type: 'boolean',
	default: false,
	description: 'Whether the practice software emails the patient about this booking',
	wire: { blankIsDefault: true },
};

const visitFields: Field[] = [
	clinicianId,
	clearable(locationId),
	{
		displayName: 'End Time',
		name: 'endTime',
		type: 'dateTime',
		default: '',
		description: 'London time, unless the value has an offset of its own',
		wire: { parse: parseAppointmentTime },
	},
	{
		displayName: 'Information for Patient',
		name: 'informationForPatient',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		description: 'Shown to the patient with the booking',
		wire: { html: true, clearable: true },
	},
	{
		displayName: 'Information for Staff',
		name: 'informationForStaffMembers',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		description: 'Shown only to staff',
		wire: { html: true, clearable: true },
	},
	{
		displayName: 'Remote',
		name: 'isRemote',
		type: 'boolean',
		default: false,
		description: 'Whether the visit takes place by video or phone',
	},
	{
		displayName: 'Remote Method',
		name: 'remoteMethod',
		type: 'options',
		options: [{ name: 'Built-in Video Call', value: 'native_video' }],
		default: 'native_video',
		wire: { clearable: true },
	},
	{
		displayName: 'Status',
		name: 'status',
		type: 'options',
		options: [
			{ name: 'Arrived', value: 'arrived' },
			{ name: 'Confirmed', value: 'confirmed' },
			{ name: 'Did Not Attend', value: 'did_not_attend' },
			{ name: 'Unconfirmed', value: 'unconfirmed' },
		],
		default: 'confirmed',
	},
];

export const createFields: Field[] = [
	required(patientId),
	{
		...serviceId,
		displayName: 'Service (Optional)',
		description: 'Narrows the list of variants. Left empty, it is worked out from the variant.',
	},
	required(serviceVariantId),
	{
		displayName: 'When',
		name: 'timing',
		type: 'options',
		noDataExpression: true,
		options: [
			{ name: 'At a Set Time', value: 'startTime' },
			{
				name: 'Next Free Slot',
				value: 'nextFreeSlot',
				description: "The clinician's first bookable slot",
			},
			{
				name: 'Recall',
				value: 'recall',
				description: 'No time yet: the patient is due back by a date',
			},
		],
		default: 'startTime',
		wire: { local: true },
	},
	...shownWhen('timing', ['startTime'], required(startTime)),
	...shownWhen('timing', ['nextFreeSlot'], {
		displayName: 'Not Before',
		name: 'fromDate',
		type: 'dateTime',
		default: '',
		description: 'The first day to consider. Leave it empty to start from now.',
		wire: { local: true, parse: parseDate },
	}),
	...shownWhen('timing', ['recall'], required(recallDueDate)),
];

export const createExtras: Field = additionalFields(...visitFields);

export const changeFields: Field = updateFields(
	...visitFields,
	startTime,
	recallDueDate,
	serviceId,
	serviceVariantId,
	payorId,
);

export const cancelFields: Field[] = [
	{
		displayName:
			'Canceling can email the patient and raise a late-cancellation invoice, as the practice has set it up. The API has no switch for either.',
		name: 'cancelNotice',
		type: 'notice',
		default: '',
	},
	additionalFields(
		{
			displayName: 'Notes',
			name: 'cancellationInformation',
			type: 'string',
			typeOptions: { rows: 3 },
			default: '',
			description: 'Recorded with the cancellation',
		},
		{
			displayName: 'Reason',
			name: 'cancellationReason',
			type: 'options',
			options: cancellationReasons,
			default: 'other',
			description: 'Some practices require one',
		},
	),
];

export const listFields: Field[] = [
	{
		displayName: 'From',
		name: 'startTimeFrom',
		type: 'dateTime',
		default: '',
		description:
			'The earliest start, in London time. With a recall status in the Status filter, From and To are ignored and every such recall is listed.',
		wire: { parse: parseRangeStart },
	},
	{
		displayName: 'To',
		name: 'startTimeTo',
		type: 'dateTime',
		default: '',
		description: 'The latest start. A day with no time includes that whole day.',
		wire: { parse: parseRangeEnd },
	},
	...paging,
	filters(
		clinicianId,
		patientId,
		{
			displayName: 'Status',
			name: 'status',
			type: 'options',
			options: bookingStatuses,
			default: 'confirmed',
			description: 'Without this filter, canceled bookings are listed too',
		},
		{
			displayName: 'Updated Since',
			name: 'updatedSince',
			type: 'dateTime',
			default: '',
			wire: { parse: parseRangeStart },
		},
	),
];
