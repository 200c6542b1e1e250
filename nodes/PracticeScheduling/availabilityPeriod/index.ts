import { checkAfter } from '../../shared/actions/checks';
import { resource } from '../../shared/actions/resource';
import { remove, write } from '../../shared/actions/writes';
import { Failure } from '../../shared/api/failure';
import type { Collection } from '../../shared/fields/common';
import { details, dryRun, options, updateFields, writeOptions } from '../../shared/fields/common';
import { clearable, field, fields } from '../../shared/fields/field';
import { byIdOnly, clinicianId } from '../../shared/fields/locators';
import { rangeEnd, rangeStart } from '../../shared/fields/ranges';
import type { ValuesOf } from '../../shared/fields/valueTypes';
import { payloadOf, present } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import { findChoice } from '../../shared/values/choices';
import { dayBegunBy, parseInstant } from '../../shared/values/dates';
import { parseIds } from '../../shared/values/ids';
import { isBlank, tidy } from '../../shared/values/text';
import { skipDiaryChecks } from '../booking/fields';
import { roomId } from '../diary';
import { diaryLocks } from '../guard/lock';
import { isAlreadyShown } from './alreadyShown';
import { checkRecurrence, completeRecurrence, datesToSkip, recurrence } from './recurrence';

const TYPES = [
	{ name: 'Available', value: 'availability' },
	{ name: 'Unavailable', value: 'unavailability' },
];

/** A day alone is covered whole, except that working hours from an evening may end at midnight. */
function periodEnd(value: unknown, siblings: Record<string, unknown>): { end_time: string } {
	const { startTime, availabilityType } = siblings;
	const isAbsence =
		!isBlank(availabilityType) && findChoice(tidy(availabilityType), TYPES) === 'unavailability';
	const isTimedWork = !isAbsence && !isBlank(startTime) && !dayBegunBy(startTime);
	if (isTimedWork) return { end_time: parseInstant(value) };
	return rangeEnd('end_time', 'startTime')(value, siblings);
}

const periodFields = fields(
	clinicianId,
	recurrence,
	datesToSkip,
	{
		displayName: 'Active',
		name: 'isActive',
		type: 'boolean',
		default: true,
		description: 'Whether the period counts in the diary',
	},
	{
		displayName: 'End Time',
		name: 'endTime',
		type: 'dateTime',
		default: '',
		description: 'For a single period, in London time. A day with no time includes that whole day.',
		wire: { expand: periodEnd },
	},
	{
		displayName: 'Notes',
		name: 'notes',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		description: 'Shown only to staff',
		wire: { clearable: true },
	},
	{
		displayName: 'Recurring',
		name: 'isRecurring',
		type: 'boolean',
		default: false,
		description:
			'Whether the period repeats. Adding a recurrence turns this on, and turning it off erases the recurrence.',
	},
	clearable(roomId),
	{
		displayName: 'Service Variant IDs',
		name: 'serviceVariantIds',
		type: 'string',
		default: '',
		description: 'The variants that can be booked in the period, as a list or separated by commas',
		wire: { parse: parseIds },
	},
	{
		displayName: 'Start Time',
		name: 'startTime',
		type: 'dateTime',
		default: '',
		description: 'For a single period, in London time',
		wire: { expand: rangeStart('start_time', 'endTime') },
	},
	{
		displayName: 'Type',
		name: 'availabilityType',
		type: 'options',
		options: TYPES,
		default: 'availability',
	},
);

type Period = ValuesOf<[Collection<typeof periodFields>]>;

function checkPeriod(values: Period): void {
	checkAfter(values, ['start_time', 'Start Time'], ['end_time', 'End Time']);
	checkRecurrence(values);
}

function checkNewPeriod(values: Period): void {
	checkPeriod(values);
	if (values.recurring_strategy || (values.start_time && values.end_time && !values.is_recurring))
		return;
	throw new Failure(
		'The period has no times',
		"Under 'Details', fill in 'Start Time' and 'End Time', or add a 'Recurrence'.",
	);
}

const WITHOUT_ID =
	"Without the ID that Create gave, change or remove the period in the clinician's diary in the practice software.";

const periodId = field({
	displayName: 'Availability Period',
	name: 'availabilityPeriodId',
	type: 'resourceLocator',
	default: { mode: 'id', value: '' },
	required: true,
	...byIdOnly,
	wire: { advice: WITHOUT_ID },
});

const idNotice = field({
	displayName:
		'Periods cannot be listed or looked up. Keep the ID that Create gives, since Update and Delete need it. Without it, use the diary in the practice software.',
	name: 'periodIdNotice',
	type: 'notice',
	default: '',
});

export const availabilityPeriod = resource('availabilityPeriod', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create an availability period',
			description:
				"Add working hours, or an absence such as a holiday, to a clinician's diary. It needs a start and an end, or a recurrence. Keep the ID that it gives.",
			routing: write({
				endpoint: API.availabilityPeriods.create,
				fields: [
					idNotice,
					details(['clinicianId', 'availabilityType', 'startTime', 'endTime'], ...periodFields),
					writeOptions({
						...skipDiaryChecks,
						description:
							"Whether to create the period even if the clinician's agenda already shows it",
					}),
				],
				check: checkNewPeriod,
				complete: completeRecurrence,
				locks: ({ values }) => diaryLocks(values),
				async lastCheck(call) {
					if (!(await isAlreadyShown(call))) return undefined;
					return { json: { ...payloadOf(call), was_created: false } };
				},
				finish: (call, { body }) => ({ json: { ...present(call, body).json, was_created: true } }),
			}),
		},
		{
			name: 'Delete',
			value: 'delete',
			action: 'Delete an availability period',
			description:
				'Take working hours or an absence out of a diary. It needs the ID that Create gave.',
			routing: remove({
				endpoint: API.availabilityPeriods.delete,
				fields: [idNotice, periodId, options(dryRun)],
			}),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update an availability period',
			description:
				'Change working hours or an absence. It needs the ID that Create gave, and at least one change.',
			routing: write({
				endpoint: API.availabilityPeriods.update,
				fields: [idNotice, periodId, updateFields(...periodFields), writeOptions()],
				check: checkPeriod,
				complete: completeRecurrence,
			}),
		},
	],
	default: 'create',
});
