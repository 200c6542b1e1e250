import {
	additionalFields,
	options,
	simplify,
	textFormat,
	updateFields,
	writeOptions,
} from '../../shared/fields/common';
import { clearable, field, fields, graded, required, shownWhen } from '../../shared/fields/field';
import {
	bookingId,
	clinicianId,
	locationId,
	patientId,
	payorId,
	serviceId,
	serviceVariantId,
} from '../../shared/fields/locators';
import { parseAppointmentTime, parseDate, parseRangeStart } from '../../shared/values/dates';
import { wholeNumberBetween } from '../../shared/values/numbers';
import { roomId } from '../diary';
import { minimumNotice, onlyBookableOnline } from '../portalRules';
import { cancellationReasons } from './choices';

const startTime = field({
	displayName: 'Start Time',
	name: 'startTime',
	type: 'dateTime',
	default: '',
	description: 'London time, unless the value has an offset of its own',
	wire: { parse: parseAppointmentTime },
});

const recallDueDate = field({
	displayName: 'Recall Due Date',
	name: 'recallDueDate',
	type: 'dateTime',
	default: '',
	description: 'The day by which the patient should be seen again',
	wire: { parse: parseDate, grade: 'inferred' },
});

const notifyPatient = field({
	displayName: 'Notify Patient',
	name: 'notifyPatient',
	type: 'boolean',
	default: false,
	description:
		'Whether the practice software emails the patient about this booking. The booking keeps the choice, for its later changes and its cancellation too.',
});

/** Always sent, because the API emails the patient unless it is told not to. */
const alwaysNotifyPatient = field({ ...notifyPatient, wire: { blankIsDefault: true } });

const expectedPatientId = field({
	...patientId,
	displayName: 'Expected Patient',
	name: 'expectedPatientId',
	default: { mode: 'id', value: '' },
	description:
		"Refuses a booking that is not this patient's, and tells nothing about it. Set it from the caller whom you identified, and never let an AI model fill it in.",
	wire: { local: true, neverBlank: true },
});

const allowPast = field({
	displayName: 'Allow Past Start',
	name: 'allowPast',
	type: 'boolean',
	default: false,
	description: 'Whether to accept a start that has passed, as when recording an earlier visit',
	wire: { local: true },
});

export const skipDiaryChecks = field({
	displayName: 'Skip Diary Checks',
	name: 'skipDiaryChecks',
	type: 'boolean',
	default: false,
	description:
		"Whether to accept a visit that overlaps another, falls in the clinician's leave, repeats a service on one day or has no clinician. Use it for classes and deliberate overlaps.",
	wire: { local: true },
});

const timeOptions = fields(skipDiaryChecks, {
	displayName: 'Only a Free Slot',
	name: 'onlyFreeSlot',
	type: 'boolean',
	default: false,
	description:
		"Whether to refuse a time that is not one of the clinician's free slots. The refusal names the nearest that are.",
	wire: { local: true, neverBlank: true },
});

const portalOptions = fields(
	{
		...minimumNotice,
		description: 'Takes no time that starts sooner than this from now',
		wire: { ...minimumNotice.wire, local: true },
	},
	{
		...onlyBookableOnline,
		description:
			'Whether to refuse to book or move a visit for a service that patients cannot book online',
		wire: { ...onlyBookableOnline.wire, local: true },
	},
);

const visitFields = fields(
	clinicianId,
	clearable(locationId),
	clearable(graded('inferred', roomId)),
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
);

const whoAndWhat = fields(
	required(patientId),
	{
		...serviceId,
		displayName: 'Service (Optional)',
		description: 'Narrows the list of variants. Left empty, it is worked out from the variant.',
	},
	required(serviceVariantId),
);

const notBefore = field({
	displayName: 'Not Before',
	name: 'fromDate',
	type: 'dateTime',
	default: '',
	description: 'In London time. Leave it empty to start from now.',
	wire: { local: true, parse: parseRangeStart },
});

const startFields = fields(
	...shownWhen('timing', ['startTime'], required(startTime)),
	...shownWhen('timing', ['nextFreeSlot'], notBefore),
);

const newVisitDetails = fields(alwaysNotifyPatient, additionalFields(...visitFields), simplify);
const newVisitOptions = fields(textFormat, allowPast, ...timeOptions);

export const createFields = fields(
	...whoAndWhat,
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
	...startFields,
	...shownWhen('timing', ['recall'], required(recallDueDate)),
	...newVisitDetails,
	writeOptions(...newVisitOptions, ...portalOptions),
);

export const seriesFields = fields(
	...whoAndWhat,
	{
		displayName: 'When',
		name: 'timing',
		type: 'options',
		noDataExpression: true,
		options: [
			{ name: 'At a Set Time', value: 'startTime', description: 'The time of the first visit' },
			{
				name: 'Next Free Slot',
				value: 'nextFreeSlot',
				description: "The clinician's first slot that is free for every visit of the series",
			},
		],
		default: 'startTime',
		wire: { local: true },
	},
	...startFields,
	{
		displayName: 'Number of Visits',
		name: 'count',
		type: 'number',
		typeOptions: { minValue: 1, maxValue: 104 },
		required: true,
		default: 6,
		description: 'How many to book, with the first',
		wire: { parse: wholeNumberBetween(1, 104) },
	},
	{
		displayName: 'Days Apart',
		name: 'everyDays',
		type: 'number',
		typeOptions: { minValue: 1, maxValue: 366 },
		required: true,
		default: 7,
		description: 'From one visit to the next: 7 for weekly, or 14 for fortnightly',
		wire: { parse: wholeNumberBetween(1, 366) },
	},
	...newVisitDetails,
	writeOptions(...newVisitOptions),
);

export const getFields = fields(required(bookingId), simplify, options(expectedPatientId));

export const changeFields = fields(
	required(bookingId),

	updateFields(
		...visitFields,
		notifyPatient,
		startTime,
		recallDueDate,
		serviceId,
		serviceVariantId,
		payorId,
	),
	simplify,
	writeOptions(
		textFormat,
		expectedPatientId,
		{
			...allowPast,
			description:
				'Whether to accept a start that has passed, and to move a visit that is over, attended or missed',
		},
		...timeOptions,
		...portalOptions,
	),
);

export const cancelFields = fields(
	required(bookingId),
	{
		displayName:
			"Canceling emails the patient if the booking's 'Notify Patient' is on. To cancel quietly, switch that off with Update first. It can also raise a late-cancellation invoice, as the practice has set it up.",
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
	simplify,
	writeOptions(expectedPatientId, {
		...allowPast,
		description: 'Whether to cancel a visit that is over, attended or missed',
	}),
);
