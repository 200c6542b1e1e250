import type { ApiClient } from '../../shared/api/client';
import { DAY_MS } from '../../shared/api/windows';
import type { Call } from '../../shared/jobs/call';
import type { AgendaItem } from '../../shared/model/records/scheduling';
import { timestamp } from '../../shared/values/dates';
import type { Span } from '../../shared/verdicts/diary';
import { cover } from '../../shared/verdicts/diary';
import { agendaEntries, spanOf } from '../guard/entries';
import { LONGEST_READING_MS, readAgendaItems } from '../guard/readDiary';
import { rehearsalOf } from '../guard/rehearsal';
import type { Rule } from './recurrence';
import { occurrences } from './recurrence';

interface Period extends Rule {
	clinician_id?: string;
	availability_type?: string;
	room_id?: string | null;
	service_variant_ids?: string[];
	is_active?: boolean;
	start_time?: string;
	end_time?: string;
}

/** A period that goes on for longer is taken to be there if this much of it is. */
const COMPARED_DAYS = 366;
/** A day may be said to end at its last second. */
export const SLACK_MS = 1000;

function isAlike(period: Period, item: AgendaItem): boolean {
	const { availability_type, room_id, service_variant_ids = [] } = period;
	return (
		item.type === availability_type &&
		(!room_id || item.room_id === room_id) &&
		service_variant_ids.every((id) => item.service_variant_ids?.includes(id))
	);
}

/**
 * An agenda may show one period in several pieces. A longer one is another period, and counting it
 * would lose this one when it is deleted.
 */
function shows(shown: Span[], wanted: Span, read: Span): boolean {
	const pieces = shown
		.filter(({ start, end }) => start >= wanted.start && end <= wanted.end + SLACK_MS)
		.map(({ start, end }) => ({ start, end: end + SLACK_MS }));
	const start = Math.max(wanted.start, read.start);
	const end = Math.min(wanted.end, read.end);
	return start >= end || cover(pieces, { start, end });
}

/** Periods cannot be listed, so the clinician's agenda is the only place where one can be found. */
async function isShown(api: ApiClient, period: Period, wanted: Span[]): Promise<boolean> {
	const [first] = wanted;
	if (!period.clinician_id || !first) return false;

	const last = Math.min((wanted.at(-1) ?? first).end, first.start + COMPARED_DAYS * DAY_MS);
	for (let start = first.start; start < last; start += LONGEST_READING_MS) {
		const read = { start, end: Math.min(start + LONGEST_READING_MS, last) };
		// The day after shows whether a period goes on beyond this one.
		const items = await readAgendaItems(api, period.clinician_id, {
			start,
			end: read.end + DAY_MS,
		});
		const shown = items.filter((item) => isAlike(period, item)).map(spanOf);
		if (!wanted.every((span) => shows(shown, span, read))) return false;
	}
	return true;
}

/** Puts the period into a dry run's diary, and says whether an earlier item had done so. */
function rehearse(call: Call<Period>, wanted: Span[]): boolean {
	const diary = rehearsalOf(call);
	const { availability_type: type, clinician_id = '', service_variant_ids } = call.values;
	const entries = wanted.flatMap(({ start, end }) =>
		agendaEntries(
			{ type, service_variant_ids, start_time: timestamp(start), end_time: timestamp(end) },
			clinician_id,
		),
	);
	const isRepeat = entries.length > 0 && entries.every(({ id }) => diary?.has(id));
	for (const entry of entries) diary?.put(entry);
	return isRepeat;
}

export async function isAlreadyShown(
	call: Call<Period, { skipDiaryChecks?: boolean }>,
): Promise<boolean> {
	const { api, values: period, settings } = call;
	if (!period.clinician_id || period.is_active === false) return false;
	const spans = period.recurring_strategy ? occurrences(period, COMPARED_DAYS) : [spanOf(period)];
	const wanted = spans.filter(({ start }) => Number.isFinite(start));
	const isRehearsed = rehearse(call, wanted);
	return !settings.skipDiaryChecks && (isRehearsed || (await isShown(api, period, wanted)));
}
