import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../../shared/api/client';
import { Failure, settle } from '../../shared/api/failure';
import type { Slot } from '../../shared/model/records/scheduling';
import type { CallOf } from '../../shared/routing/operation';
import { timestamp } from '../../shared/values/dates';
import { epochMs } from '../diary';
import { firstFreeSlot } from '../firstFreeSlot';
import { noteTaken, takenUntil } from './dryRunDiary';
import { bookingAt } from './earlierBooking';
import type { createFields } from './fields';
import type { Visit } from './variants';
import { clinicianOf, isElsewhere } from './variants';

type NewBooking = CallOf<typeof createFields>;

function hasPassed({ start_time }: Slot): boolean {
	return epochMs(start_time) < Date.now();
}

async function firstOpenSlot(api: ApiClient, query: Visit, notBefore?: string): Promise<Slot> {
	const first = await firstFreeSlot(api, query, notBefore);
	// The API is asked by day, and does not promise to leave out what has passed.
	const slot = hasPassed(first) ? await firstFreeSlot(api, query, timestamp(Date.now())) : first;
	const until = takenUntil(api, { ...slot, ...query });
	return until ? await firstOpenSlot(api, query, until) : slot;
}

async function findSlot(call: NewBooking): Promise<Slot> {
	const { api, values, settings } = call;
	const clinician_id = await clinicianOf(call);
	if (!clinician_id) {
		throw new Failure(
			'The next free slot depends on the clinician, and this variant has none of its own',
			"Add 'Clinician' under 'Additional Fields'.",
		);
	}
	const query = { clinician_id, service_variant_id: values.service_variant_id };
	const from = settings.fromDate ?? timestamp(Date.now());
	const notBefore = takenUntil(api, { ...query, start_time: from }) ?? settings.fromDate;
	const slot = await firstOpenSlot(api, query, notBefore);
	const { start_time, end_time, service_id, location_id, room_id } = slot;
	if (settings.dryRun) {
		noteTaken(api, { clinician_id, start_time, end_time });
		// The variant has nothing free on the way to its slot, so later rows need not look there.
		noteTaken(api, { ...query, start_time: from, end_time });
	}
	const room = !isElsewhere(values, slot) && { room_id };
	return { clinician_id, start_time, end_time, service_id, location_id, ...room };
}

/** The slot of an unconfirmed try that cannot be looked for. Another could be a second visit. */
async function slotToRepeat(call: NewBooking): Promise<Slot | undefined> {
	const earlier: Slot | undefined = call.write.earlierChoice;
	if (!earlier || hasPassed(earlier)) return undefined;
	return (await bookingAt(call, earlier)) === null ? earlier : undefined;
}

/** What the slot says and the user has not. */
export async function fromNextSlot(call: NewBooking): Promise<Slot> {
	const slot = call.write.noteChoice((await slotToRepeat(call)) ?? (await findSlot(call)));
	const given: IDataObject = call.values;
	const isUnneeded = (key: string): boolean =>
		Boolean(given[key] || (call.values.is_remote && ['location_id', 'room_id'].includes(key)));
	return Object.fromEntries(
		Object.entries(slot).filter(([key, value]) => value && !isUnneeded(key)),
	);
}

/** The API's code for a clash is not specified, so a clash is a refusal of a slot that is now gone. */
export async function isSlotGone(call: NewBooking, { status }: Failure): Promise<boolean> {
	const tried: Slot | undefined = call.write.choice;
	if (!tried || (status !== 409 && status !== 422)) return false;
	const slot = await settle(async () => await findSlot(call));
	return !(slot instanceof Failure) && slot.start_time !== tried.start_time;
}
