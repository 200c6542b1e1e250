import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import { API } from '../../shared/model/api';
import type { Slot } from '../../shared/model/records/scheduling';
import type { Call } from '../../shared/routing/operation';
import { londonTime, londonToday, timestamp } from '../../shared/values/dates';
import { dayOf, epochMs } from '../diary';
import { noteTaken, takenUntil } from './dryRunDiary';
import type { Visit } from './variants';

const NEAREST_NAMED = 3;
const DAYS_LOOKED_BACK = 7;

async function slotsBetween(
	api: ApiClient,
	visit: Visit,
	start_date: string,
	end_date: string,
): Promise<Slot[]> {
	const { clinician_id, service_variant_id } = visit;
	const query = { clinician_id, service_variant_id, start_date, end_date };
	return await readLists(api, [{ endpoint: API.slots.list, query }]);
}

/** The slots in which a visit of this length can start. A long one needs the slots after it too. */
function longEnough(slots: Slot[], lengthMs: number): Slot[] {
	const free = slots
		.map((span) => ({ from: epochMs(span.start_time), to: epochMs(span.end_time) }))
		.sort((a, b) => a.from - b.from);
	return slots.filter(({ start_time }) => {
		const start = epochMs(start_time);
		const freeUntil = free.reduce(
			(until, { from, to }) => (from <= until && to > until ? to : until),
			start,
		);
		return freeUntil >= start + lengthMs;
	});
}

async function refusal(
	api: ApiClient,
	visit: Visit,
	usable: (slots: Slot[]) => Slot[],
): Promise<Failure> {
	const { start_time = '' } = visit;
	const earlier = dayOf(start_time, -DAYS_LOOKED_BACK);
	const from = earlier > londonToday() ? earlier : londonToday();
	const to = dayOf(from, API.slots.list.windowDays - 1);
	const nearest = usable(await slotsBetween(api, visit, from, to))
		.map((slot) => epochMs(slot.start_time))
		.sort((a, b) => Math.abs(a - epochMs(start_time)) - Math.abs(b - epochMs(start_time)))
		.slice(0, NEAREST_NAMED)
		.sort((a, b) => a - b)
		.map((at) => londonTime(timestamp(at)));
	const offer =
		nearest.length > 0
			? `The nearest that are free, in London time: ${nearest.join('; ')}`
			: `The clinician has none for this visit from ${from} to ${to}`;
	// Some AI agents pass only the message to their model.
	return new Failure(
		`${londonTime(start_time) ?? "'Start Time'"} is not a free slot. ${offer}`,
		'Choose another time or clinician.',
	);
}

/** The free slot in which a visit starts. `vacated` is the time that it leaves, if it is being moved. */
export async function requireFreeSlot(
	{ api, settings }: Call<object, { dryRun?: boolean }>,
	visit: Visit,
	vacated: Slot[] = [],
): Promise<Slot> {
	if (!visit.clinician_id || !visit.service_variant_id) {
		throw new Failure(
			"'Only a Free Slot' needs a clinician and a service variant, and this visit lacks one",
			"Add 'Clinician' or 'Service Variant' to the node's fields.",
		);
	}
	const start = epochMs(visit.start_time);
	const lengthMs = epochMs(visit.end_time) - start || 0;
	const { clinician_id } = visit;
	const isOpen = (slot: Slot): boolean => !takenUntil(api, { ...slot, clinician_id });
	const usable = (slots: Slot[]): Slot[] =>
		longEnough([...slots.filter(isOpen), ...vacated], lengthMs);
	const day = dayOf(visit.start_time ?? '');
	const slots = day ? usable(await slotsBetween(api, visit, day, day)) : [];
	const slot = slots.find(({ start_time }) => epochMs(start_time) === start);
	if (!slot) throw await refusal(api, visit, usable);
	const { start_time, end_time = slot.end_time } = visit;
	if (settings.dryRun) noteTaken(api, { clinician_id, start_time, end_time });
	return slot;
}
