import { DateTime } from 'luxon';

import { checkAfter } from '../../../shared/actions/checks';
import { Failure } from '../../../shared/api/failure';
import { DAY_MS } from '../../../shared/api/windows';
import { dryRun, options, simplify } from '../../../shared/fields/common';
import { fields, required, shownWhen } from '../../../shared/fields/field';
import { clinicianId } from '../../../shared/fields/locators';
import { rangeEnd, rangeStart } from '../../../shared/fields/ranges';
import type { CallOf } from '../../../shared/jobs/call';
import { parseKnownChoice } from '../../../shared/values/choices';
import { dayBegunBy, londonTime } from '../../../shared/values/dates';
import type { Span } from '../../../shared/verdicts/diary';
import { epochMs } from '../../diary';
import { cancellationReasons } from '../choices';

const LONGEST_ABSENCE_DAYS = 400;

const WAYS_TO_CLEAR = [
	{
		name: 'Move to the Next Free Time',
		value: 'move',
		description: 'With the same clinician, after the absence',
	},
	{ name: 'Give to a Colleague', value: 'cover', description: 'At the same time' },
	{ name: 'Cancel', value: 'cancel', description: 'This cannot be undone' },
];

/** `$today` and the days counted from it are days off. Text with an offset stays the moment it names. */
function asDayOff(value: unknown): unknown {
	return (DateTime.isDateTime(value) && dayBegunBy(value)) || value;
}

export const clearingFields = fields(
	{ ...required(clinicianId), description: 'The clinician who is away' },
	{
		displayName: 'From',
		name: 'from',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'The first day off, or the London time at which the absence begins',
		wire: {
			expand: (value: unknown, siblings: Record<string, unknown>) =>
				rangeStart('from', 'to')(asDayOff(value), siblings),
		},
	},
	{
		displayName: 'To',
		name: 'to',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'The last day off. A day with no time includes that whole day.',
		wire: {
			expand: (value: unknown, siblings: Record<string, unknown>) =>
				rangeEnd('to', 'from')(asDayOff(value), siblings),
		},
	},
	{
		displayName: 'Visits',
		name: 'visits',
		type: 'options',
		options: WAYS_TO_CLEAR,
		required: true,
		default: 'move',
		description:
			"What to do with each visit. The practice software emails the patient if the booking's 'Notify Patient' is on.",
		wire: { parse: (value: unknown) => parseKnownChoice(value, WAYS_TO_CLEAR) },
	},
	...shownWhen('visits', ['cover'], {
		...clinicianId,
		displayName: 'Colleague',
		name: 'coverClinicianId',
		description: 'The clinician who takes the visits',
		// Where an expression sets 'Visits', n8n shows this field whatever that gives.
		wire: { mayHaveNoName: true },
	}),
	...shownWhen('visits', ['cancel'], {
		displayName: 'Reason',
		name: 'cancellationReason',
		type: 'options',
		options: cancellationReasons,
		default: 'clinician_schedule_change',
		description:
			'Recorded with each cancellation. Canceling can raise a late-cancellation invoice, as the practice has set it up.',
		wire: { blankIsDefault: true },
	}),
	{
		displayName: 'Block Diary',
		name: 'blockDiary',
		type: 'boolean',
		default: true,
		description:
			'Whether to mark the clinician as unavailable first, so that nobody books the time',
		wire: { blankIsDefault: true },
	},
	simplify,
	options(dryRun),
);

export type Clearing = CallOf<typeof clearingFields>;

export function absenceOf({ from, to }: Clearing['values']): Span {
	return { start: epochMs(from), end: epochMs(to) };
}

export function checkClearing(values: Clearing['values'], _: unknown, mayBeStored: boolean): void {
	const { start, end } = absenceOf(values);
	checkAfter(values, ['from', 'From'], ['to', 'To']);
	if (end < Date.now() && !mayBeStored) {
		throw new Failure(
			`The absence is over: it ended on ${londonTime(values.to)}`,
			"Correct 'From' and 'To'. To record an earlier absence, use Availability Period > Create.",
		);
	}
	if (end - start > LONGEST_ABSENCE_DAYS * DAY_MS) {
		throw new Failure(
			`The absence lasts more than ${LONGEST_ABSENCE_DAYS} days`,
			"Check the years of 'From' and 'To'.",
		);
	}
	if (values.visits !== 'cover') return;
	if (!values.cover_clinician_id) {
		throw new Failure("'Colleague' is empty", 'Choose the clinician who takes the visits.');
	}
	if (values.cover_clinician_id === values.clinician_id) {
		throw new Failure('The colleague is the clinician who is away', "Choose another 'Colleague'.");
	}
}
