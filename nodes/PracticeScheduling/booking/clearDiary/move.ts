import { Failure, settle } from '../../../shared/api/failure';
import type { Call } from '../../../shared/jobs/call';
import type { WriteParts } from '../../../shared/jobs/once/parts';
import type { Booking, Slot } from '../../../shared/model/records/scheduling';
import { londonTime, timestamp } from '../../../shared/values/dates';
import type { Entry } from '../../../shared/verdicts/diary';
import { cover, obstacleTo, overlap } from '../../../shared/verdicts/diary';
import { DAYS_SEARCHED, epochMs } from '../../diary';
import { DiaryAhead } from '../../guard/diaryAhead';
import { bookingEntries, idOf, spanOf } from '../../guard/entries';
import { leftOpen, variantOf } from '../variants';
import { bookingChange } from '../writes';
import { isAway, restOfAbsence, roomHeldBy } from './absence';
import type { Clearing } from './fields';
import { changesOfRun } from './unreported';
import type { Handler, Handling } from './visitWrite';
import { writeVisit } from './visitWrite';

/** How many times are tried for one visit, where each is taken or refused at the last moment. */
const MAX_TRIES = 3;

/** A variant with no location of its own has slots wherever the clinician works that day. */
function isAtItsPlace(booking: Booking, { location_id }: Slot): boolean {
	if (booking.is_remote || !booking.location || !location_id) return true;
	return [booking.location.id, variantOf(booking)?.location_id].includes(location_id);
}

/** The room that a move gives the visit. Without one, it keeps its own. */
function roomOf(booking: Booking, { location_id, room_id }: Slot): string | undefined {
	const place = { is_remote: booking.is_remote ?? false, location_id: booking.location?.id };
	return idOf(leftOpen(place, { location_id, room_id }).room_id);
}

/** A visit may be longer or shorter than a slot, and needs the whole of both. */
async function fits(ahead: DiaryAhead, visit: Entry, slot: Slot): Promise<boolean> {
	const own = spanOf(slot);
	const moved = { ...visit, start: own.start, end: own.start + visit.end - visit.start };
	const diary = await ahead.cliniciansDiary(moved);
	if (obstacleTo({ ...moved, ...own }, diary)) return false;
	const hours = [...diary.during(visit.clinicianId, moved)].filter(({ kind }) => kind === 'hours');
	return cover([own, ...hours], moved) && (await ahead.admits(moved));
}

async function nextSlot(
	ahead: DiaryAhead,
	booking: Booking,
	visit: Entry,
	suits: (start: number) => boolean,
): Promise<Slot | undefined> {
	const found = await settle(async () => {
		for await (const slot of ahead.slots(visit)) {
			const isWanted = suits(spanOf(slot).start) && isAtItsPlace(booking, slot);
			const roomId = roomOf(booking, slot) ?? visit.roomId;
			if (isWanted && (await fits(ahead, { ...visit, roomId }, slot))) return slot;
		}
		return undefined;
	});
	if (!(found instanceof Failure)) return found;
	// The practice may have withdrawn the variant of a visit that is booked.
	if (found.status === 404 || found.status === 422) return undefined;
	throw found;
}

/** The patient's later visit for the same service, if a move to `end` would put a course out of order. */
async function visitPassed(
	call: Clearing,
	ahead: DiaryAhead,
	visit: Entry,
	end: number,
): Promise<Entry | undefined> {
	const { patientId, serviceId, clinicianId, start } = visit;
	if (!patientId || !serviceId) return undefined;
	for await (const other of ahead.visitsOf(patientId, { start, end })) {
		const movedFrom = changesOfRun(call).get(other.id)?.previousStart;
		const isLater = (movedFrom ? epochMs(movedFrom) : other.start) > start;
		const isStillToMove =
			other.clinicianId === clinicianId &&
			(overlap(other, restOfAbsence(call)) || isAway(call, call.values.clinician_id, other));
		if (other.serviceId === serviceId && isLater && !isStillToMove) return other;
	}
	return undefined;
}

export function moveEach(call: Clearing, parts: WriteParts): Handler {
	const ahead = new DiaryAhead(call as Call<object, object>, restOfAbsence(call).end);

	return async (booking, previous): Promise<Handling> => {
		const [entry] = bookingEntries(booking);
		const variantId = idOf(variantOf(booking)?.id);
		if (!entry || !variantId)
			return { whyUnplaced: 'It has no service variant, so it has no slots' };
		const visit = { ...entry, roomId: roomHeldBy(booking), variantIds: [variantId] };

		// A patient's visits keep their order, so that a review does not come before its treatment.
		let notBefore = Math.max(visit.start + 1, previous?.start_time ? spanOf(previous).end : 0);
		const suits = (start: number): boolean =>
			start >= notBefore &&
			!isAway(call, call.values.clinician_id, { start, end: start + visit.end - visit.start });
		for (let tries = 1; ; tries++) {
			const slot = await nextSlot(ahead, booking, visit, suits);
			if (!slot) {
				return {
					whyUnplaced: `No time is free for it in the ${DAYS_SEARCHED} days after the absence`,
				};
			}
			const { start } = spanOf(slot);
			const passed = await visitPassed(call, ahead, visit, start);
			if (passed) {
				return {
					whyUnplaced: `No time is free for it before the patient's next visit for this service, on ${londonTime(timestamp(passed.start))}`,
				};
			}
			const room_id = roomOf(booking, slot);
			const change = { start_time: timestamp(start), ...(room_id && { room_id }) };
			const handling = await writeVisit(call, parts, booking, bookingChange, change);
			const [moved] = handling.after ? bookingEntries(handling.after) : [];
			if (moved) ahead.changes.put({ ...moved, roomId: room_id ?? visit.roomId });
			if (!handling.whyUnplaced || tries === MAX_TRIES) return handling;
			ahead.forget();
			notBefore = start + 1;
		}
	};
}
