import { checkAfter } from '../../shared/actions/checks';
import { Failure } from '../../shared/api/failure';
import type { SettingsOf, ValuesOf } from '../../shared/fields/valueTypes';
import type { Call } from '../../shared/jobs/call';
import { listOnce } from '../../shared/lookup/listing';
import { API } from '../../shared/model/api';
import type { Booking } from '../../shared/model/records/scheduling';
import { londonTime } from '../../shared/values/dates';
import { epochMs, MINUTE_MS } from '../diary';
import { spanOf } from '../guard/entries';
import { notBookableOnline, soonestStart } from '../portalRules';
import { checkExtraFields } from './expectedPatient';
import type { changeFields, createFields } from './fields';
import type { Visit } from './variants';
import { serviceOf } from './variants';

/** `$now`, for a patient who walks in, has just passed by the time it is checked. */
const GRACE_MS = MINUTE_MS;

export const PAST_OPTION = "switch on 'Allow Past Start' under 'Options'";

export function checkNotPast({ start_time }: Visit, { allowPast }: { allowPast?: boolean }): void {
	const hasPassed = epochMs(start_time) < Date.now() - GRACE_MS;
	if (!hasPassed || allowPast) return;
	throw new Failure(
		`'Start Time' has passed: it is ${londonTime(start_time)} in London`,
		`Correct it. To record an earlier visit, ${PAST_OPTION}.`,
	);
}

export function checkNotice(
	{ start_time }: Visit,
	{ minimumNoticeHours: hours }: { minimumNoticeHours?: number },
): void {
	if (!hours || !(epochMs(start_time) < soonestStart(hours))) return;
	throw new Failure(
		`${londonTime(start_time)} is too soon: a visit needs ${hours === 1 ? "an hour's" : `${hours} hours'`} notice`,
		"Choose a later time, or lower 'Minimum Notice (Hours)' under 'Options'.",
	);
}

export async function checkBookableOnline(
	{ api, settings }: Call<object, { onlyBookableOnline?: boolean }>,
	visit: Visit,
): Promise<void> {
	if (!settings.onlyBookableOnline) return;
	const wanted = (await serviceOf(api, visit))?.toLowerCase();
	const service = (await listOnce(api, API.services.list)).find(
		({ id }) => id.toLowerCase() === wanted,
	);
	if (!service?.is_bookable_online) throw notBookableOnline();
}

const ENDED_AS: Record<string, string> = { arrived: 'was attended', did_not_attend: 'was missed' };

/** To move or cancel such a visit would rewrite the patient's history. */
export function checkStillToCome(
	{ status, start_time, end_time }: Booking,
	{ allowPast }: { allowPast?: boolean },
): void {
	const isOver = spanOf({ start_time, end_time }).end < Date.now();
	const ending = ENDED_AS[status ?? ''] ?? (isOver && 'is over');
	if (!ending || allowPast) return;
	throw new Failure(
		`The visit on ${londonTime(start_time)} ${ending}, so it was left as it is`,
		`Check that it is the right visit. To correct the record of it, ${PAST_OPTION}.`,
	);
}

function checkTimes(visit: Visit, settings: { allowPast?: boolean }, mayBeStored: boolean): void {
	checkAfter(visit, ['start_time', 'Start Time'], ['end_time', 'End Time']);
	if (!mayBeStored) checkNotPast(visit, settings);
}

export function checkNewBooking(
	values: ValuesOf<typeof createFields>,
	settings: SettingsOf<typeof createFields>,
	mayBeStored: boolean,
): void {
	const { timing } = settings;
	checkTimes(values, settings, mayBeStored);
	if (timing === 'recall' && values.status && values.status !== 'awaiting_recall') {
		throw new Failure("A recall has no 'Status' to choose", "Remove it from 'Additional Fields'.");
	}
	if (timing && timing !== 'startTime' && values.end_time) {
		throw new Failure("'End Time' needs a set start time", "Remove it from 'Additional Fields'.");
	}
}

export function checkChange(
	values: ValuesOf<typeof changeFields>,
	settings: SettingsOf<typeof changeFields>,
	mayBeStored: boolean,
): void {
	checkExtraFields(values, settings);
	checkTimes(values, settings, mayBeStored);
}
