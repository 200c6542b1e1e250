import { operation } from '../../../shared/actions/operation';
import { Failure, settle } from '../../../shared/api/failure';
import type { Outcome } from '../../../shared/jobs/call';
import { hint } from '../../../shared/jobs/hint';
import type { WriteParts } from '../../../shared/jobs/once/parts';
import { writeSeveral } from '../../../shared/jobs/severalWrites';
import { API } from '../../../shared/model/api';
import { ownerIds } from '../../../shared/model/owners';
import type { Booking } from '../../../shared/model/records/scheduling';
import { epochMs } from '../../diary';
import { isCanceled } from '../../../shared/model/visits';
import { simplifyBooking } from '../simplify';
import { bookingCancellation } from '../writes';
import { affectedVisits, checkMayReadBookings, isAffected, noteAbsences } from './absence';
import { blockDiary } from './block';
import { handOverEach } from './cover';
import type { Clearing } from './fields';
import { checkClearing, clearingFields } from './fields';
import { moveEach } from './move';
import type { ClearedVisit } from './report';
import { changesMade, itemOf, tally } from './report';
import { changesOfRun, noteOutcomes, noteVisit, unreportedVisits } from './unreported';
import type { Handler } from './visitWrite';
import { writeVisit } from './visitWrite';

async function handlerFor(call: Clearing, parts: WriteParts): Promise<Handler> {
	const { visits, cancellation_reason } = call.values;
	if (visits === 'move') return moveEach(call, parts);
	if (visits === 'cover') return await handOverEach(call, parts);
	return async (booking) =>
		await writeVisit(call, parts, booking, bookingCancellation, { cancellation_reason });
}

/** The former start of each visit that this item, in any of its tries, may have changed. */
function visitsSent(parts: WriteParts): Array<[string, string]> {
	return Object.entries(parts.notes).filter(([id]) => parts.lastingWrite(id).mayBeStored);
}

/** They have left the diary, and a retry or a new run must still report them, or their patients would not be told. */
async function* clearedEarlier(call: Clearing, parts: WriteParts): AsyncGenerator<ClearedVisit> {
	const earlier = new Map([...Object.entries(await unreportedVisits(call)), ...visitsSent(parts)]);
	const summary = 'Would only output this visit, which was changed by a run that then stopped.';
	for (const [booking_id, previousStart] of earlier) {
		const reply = await settle(
			async () => await call.api.send({ endpoint: API.bookings.get, ids: { booking_id } }),
		);
		if (reply instanceof Failure && reply.status === 404) continue;
		if (reply instanceof Failure) throw reply;
		const booking = reply.body;
		const isChanged =
			isCanceled(booking) ||
			booking.clinician?.id !== call.values.clinician_id ||
			epochMs(booking.start_time) !== epochMs(previousStart);
		if (isChanged && !isAffected(call, booking))
			yield { booking, previousStart, after: booking, summary, wasReplayed: true };
	}
}

/** It gives each visit as soon as it is dealt with, so that none is lost if a later one fails. */
async function* clearEach(
	call: Clearing,
	parts: WriteParts,
	handle: Handler,
): AsyncGenerator<ClearedVisit> {
	const latest = new Map<string, Booking>();
	const patientOf = (booking: Booking): string => ownerIds(booking, 'patient')[0] ?? booking.id;
	for await (const visit of clearedEarlier(call, parts)) {
		latest.set(patientOf(visit.booking), visit.booking);
		yield visit;
	}
	const bookings = await affectedVisits(call);
	call.api.retryPolicy.job?.expectWrites(bookings.length);
	for (const booking of bookings) {
		const previousStart = (parts.notes[booking.id] = booking.start_time ?? '');
		const handling = await handle(booking, latest.get(patientOf(booking)));
		if (handling.after) latest.set(patientOf(booking), handling.after);
		if (handling.after ?? handling.whyUnplaced) yield { booking, previousStart, ...handling };
	}
}

async function clear(call: Clearing, parts: WriteParts): Promise<Outcome[]> {
	await checkMayReadBookings(call);
	const handle = await handlerFor(call, parts);
	// The block comes first, so that no visit is booked after the diary has been read.
	const block = await blockDiary(call, parts);

	const visits: ClearedVisit[] = [];
	const stop = await settle(async () => {
		for await (const visit of clearEach(call, parts, handle)) {
			const { booking, after, previousStart } = visit;
			if (after) changesOfRun(call).set(booking.id, { call, previousStart });
			visits.push(visit);
		}
	});
	visits.sort((a, b) => epochMs(a.previousStart) - epochMs(b.previousStart));

	const hasUnplaced = visits.some(({ after }) => !after);
	const counted = call.settings.dryRun ? 'Visits in this dry run' : 'Visits';
	// With no visit there is no item to hold it.
	const blockId =
		typeof block.id === 'string' ? ` The availability period's ID is ${block.id}.` : '';
	hint(
		call.context,
		`${block.sentence} ${counted}: ${tally(call, visits)}.${blockId}`,
		hasUnplaced ? 'warning' : 'info',
	);
	const items: Outcome[] = [];
	for (const visit of visits) items.push(await itemOf(call, visit, block));
	if (!(stop instanceof Failure)) return items;

	// The answer to the last change may have been lost.
	for (const [id, start] of visitsSent(parts))
		if (!changesOfRun(call).has(id)) await noteVisit(call, id, start);
	const soFar = [block.sentence, changesMade(call, visits)].join(' ').trim();
	const description = `${stop.description} ${soFar} Retry the execution, or run the node again, to deal with the rest, and to output every visit.`;
	// Under Continue, n8n's Retry On Fail looks only at the first item.
	return [stop.with({ description }), ...items];
}

export const clearDiary = operation({
	endpoint: API.availabilityPeriods.create,
	fields: clearingFields,
	check: checkClearing,
	beforeItems: noteAbsences,
	async run(call) {
		const work = async (parts: WriteParts): Promise<Outcome[]> => await clear(call, parts);
		const outcomes = [await settle(async () => await writeSeveral(call, work))].flat();
		await noteOutcomes(call, outcomes);
		return outcomes;
	},
	simplify: simplifyBooking,
});
