import type { ApiClient } from '../../shared/api/client';
import { Failure, settle } from '../../shared/api/failure';
import type { CallOf } from '../../shared/jobs/call';
import type { Slot } from '../../shared/model/records/scheduling';
import { timestamp } from '../../shared/values/dates';
import type { Diary, Entry } from '../../shared/verdicts/diary';
import { earlierVisit, obstacleTo } from '../../shared/verdicts/diary';
import { clinicDate, epochMs } from '../diary';
import { firstFreeSlot } from '../firstFreeSlot';
import { asChecked } from '../guard';
import { spanOf, wantedEntry } from '../guard/entries';
import { readSlots } from '../guard/freeSlots';
import { LONGEST_READING_MS, readDiary } from '../guard/readDiary';
import { alreadyBooked } from '../guard/refusal';
import { newVisitId, rehearsalOf } from '../guard/rehearsal';
import { soonestStart } from '../portalRules';
import { bookingAt } from './earlierBooking';
import type { createFields } from './fields';
import { asMeant } from './ownVariant';
import type { Visit } from './variants';
import { clinicianOf, serviceOf } from './variants';

type NewBooking = CallOf<typeof createFields>;

/** Together they are the 8 months that the API itself looks ahead. */
const MAX_STRETCHES = 6;

function hasPassed({ start_time }: Slot): boolean {
	return epochMs(start_time) < Date.now();
}

async function firstOpenSlot(api: ApiClient, query: Visit, notBefore?: string): Promise<Slot> {
	const first = await firstFreeSlot(api, query, notBefore);
	// The API is asked by day, and does not promise to leave out what has passed.
	return hasPassed(first) ? await firstFreeSlot(api, query, timestamp(Date.now())) : first;
}

/** From here on, a visit that the patient has for the service is the one that the call asks for. */
export function soughtFrom({ settings: { fromDate } }: NewBooking): number {
	return Math.max(Date.now(), fromDate ? epochMs(clinicDate(fromDate)) : 0);
}

/** A request that is only repeated must not get the patient a second visit on a later day. */
export function isFree(
	call: NewBooking,
	wanted: Entry,
	diary: Diary | undefined,
	from: number,
): boolean {
	if (!diary) return true;
	const visit = asChecked(call, wanted);
	const obstacle = obstacleTo(visit, diary);
	const thatDay =
		obstacle?.kind === 'sameService' && obstacle.entry.start > Date.now() && obstacle.entry;
	const own = thatDay || earlierVisit(visit, diary, from);
	if (own) throw alreadyBooked(call, own, "give a later day as 'Not Before'");
	return !obstacle;
}

function searchStart({
	settings: { fromDate, minimumNoticeHours },
}: NewBooking): string | undefined {
	if (!minimumNoticeHours) return fromDate;
	return timestamp(Math.max(soonestStart(minimumNoticeHours), fromDate ? epochMs(fromDate) : 0));
}

/** The API's slots take no account of the patient's other visits, and may not of the clinician's. */
async function firstAdmittedSlot(
	call: NewBooking,
	query: Visit,
	entryAt: (slot: Slot) => Entry,
): Promise<Slot> {
	const from = soughtFrom(call);
	let notBefore = searchStart(call);
	for (let stretches = 0; stretches < MAX_STRETCHES; stretches++) {
		const first = await firstOpenSlot(call.api, query, notBefore);
		const visit = entryAt(first);
		const isUntaken = isFree(call, visit, rehearsalOf(call), from);
		if (isUntaken && isFree(call, visit, await readDiary(call, visit, visit, from), from))
			return first;

		const stretch = { start: visit.start, end: visit.start + LONGEST_READING_MS };
		const [slots, diary] = await Promise.all([
			readSlots(call.api, visit, stretch),
			readDiary(call, visit, stretch, from),
		]);
		const later = slots.find(
			(slot) => spanOf(slot).start > visit.start && isFree(call, entryAt(slot), diary, from),
		);
		if (later) return later;
		notBefore = timestamp(stretch.end);
	}
	throw new Failure(
		'No free slot was found',
		"Each one in the next 8 months clashes with the clinician's diary or with the patient's visits.",
	);
}

/** Whose slots to ask for, and what the visit would be in each. */
export async function slotSearch(
	call: NewBooking,
): Promise<{ query: Visit; entryAt: (slot: Slot) => Entry }> {
	const { api } = call;
	const values = await asMeant(call);
	const clinician_id = await clinicianOf(call);
	if (!clinician_id) {
		throw new Failure(
			'The next free slot depends on the clinician, and this variant has none of its own',
			"Add 'Clinician' under 'Additional Fields'.",
		);
	}
	const query = { clinician_id, service_variant_id: values.service_variant_id };
	const visit = { ...values, ...query, service_id: await serviceOf(api, values) };
	const entryAt = ({ start_time, end_time }: Slot): Entry =>
		wantedEntry(newVisitId(call), {
			...visit,
			start_time: start_time ?? '',
			end_time: end_time ?? '',
		});
	return { query, entryAt };
}

async function findSlot(call: NewBooking): Promise<Slot> {
	const { query, entryAt } = await slotSearch(call);
	const { clinician_id } = query;
	const slot = await firstAdmittedSlot(call, query, entryAt);
	rehearsalOf(call)?.put(entryAt(slot));

	const { start_time, end_time, service_id, location_id, room_id } = slot;
	return { clinician_id, start_time, end_time, service_id, location_id, room_id };
}

/** The slot of an unconfirmed try that cannot be looked for. Another could be a second visit. */
async function slotToRepeat(call: NewBooking): Promise<Slot | undefined> {
	const earlier: Slot | undefined = call.write.earlierChoice;
	if (!earlier || hasPassed(earlier) || !call.settings.skipDiaryChecks) return undefined;
	return (await bookingAt(call, earlier)) === null ? earlier : undefined;
}

export async function nextFreeSlot(call: NewBooking): Promise<Slot> {
	return call.write.noteChoice((await slotToRepeat(call)) ?? (await findSlot(call)));
}

/** The API's code for a clash is not specified, so a clash is a refusal of a slot that is now gone. */
export async function isSlotGone(call: NewBooking, { status }: Failure): Promise<boolean> {
	const tried: Slot | undefined = call.write.choice;
	if (call.settings.timing !== 'nextFreeSlot') return false;
	if (!tried || (status !== 409 && status !== 422)) return false;
	const slot = await settle(async () => await findSlot(call));
	return !(slot instanceof Failure) && slot.start_time !== tried.start_time;
}
