import type { IDataObject } from 'n8n-workflow';

import { recordAsChanged } from '../../../shared/actions/rehearsedRecords';
import { Failure, settle } from '../../../shared/api/failure';
import type { Call, CalledOperation, Outcome } from '../../../shared/jobs/call';
import type { WriteParts } from '../../../shared/jobs/once/parts';
import type { OneWrite } from '../../../shared/jobs/oneWrite';
import { writeOne } from '../../../shared/jobs/oneWrite';
import { callForPart, isTurnedDown } from '../../../shared/jobs/severalWrites';
import type { Endpoint } from '../../../shared/model/endpoint';
import { recordOf, stringOf } from '../../../shared/model/json';
import type { Booking } from '../../../shared/model/records/scheduling';
import { booking as bookingShape } from '../../../shared/model/records/scheduling';
import { asSent } from '../../../shared/model/shape';
import { londonTime } from '../../../shared/values/dates';
import { assumeBooking, readBooking } from '../expectedPatient';
import type { Visit } from '../variants';
import { isAffected, rehearsedBookings } from './absence';
import type { Clearing } from './fields';

/** What became of one visit. It has neither key where someone else has dealt with it meanwhile. */
export interface Handling {
	/** The booking as it is now, or in a dry run would be. */
	after?: Booking;
	whyUnplaced?: string;
	summary?: string;
	wasReplayed?: boolean;
}

/** Deals with the visits of one absence, in order of time. `previous` is the patient's last, as it is now. */
export type Handler = (booking: Booking, previous?: Booking) => Promise<Handling>;

type VisitCall<Values> = Call<
	Values & { booking_id: string },
	{ simplify: boolean; expectedPatientId?: string }
>;
type VisitWrite<Values> = CalledOperation &
	OneWrite<VisitCall<Values>, Booking> & { endpoint: Endpoint<Booking> };

async function rehearsed(
	visit: Call<object>,
	before: Booking,
	json: IDataObject,
): Promise<Handling> {
	const changed = await recordAsChanged(visit as Call, asSent(before), recordOf(json.body));
	const after = bookingShape(changed) ?? before;
	rehearsedBookings(visit)?.set(before.id, after);
	return { after, summary: stringOf(json.summary) };
}

/** A new run would not find a visit that did change, so staff must hear where to look for it. */
function withDoubt(failure: Failure, booking: Booking, { start_time }: Visit): Failure {
	const change = start_time ? `moved to ${londonTime(start_time)}` : 'changed';
	return failure.with({
		message: `${failure.message}. The visit on ${londonTime(booking.start_time)} may have been ${change}: check the diary, and tell that patient if it was`,
	});
}

/** One Update or Cancel. It throws a failure that the next visit would meet too. */
export async function writeVisit<Values extends object>(
	call: Clearing,
	parts: WriteParts,
	booking: Booking,
	steps: VisitWrite<NoInfer<Values>>,
	change: Values,
): Promise<Handling> {
	const ids = { booking_id: booking.id };
	const part = { name: booking.id, operation: steps, ids, values: { ...change, ...ids } };
	const visit: VisitCall<Values> = {
		...callForPart(call, parts, part),
		settings: { dryRun: call.settings.dryRun, simplify: false },
	};
	if (rehearsedBookings(call)?.has(booking.id)) assumeBooking(visit, booking);

	let isSettled = false;
	const outcome = (await settle(
		async () =>
			await writeOne(visit, {
				...steps,
				async lastCheck() {
					isSettled = !isAffected(call, await readBooking(visit));
					return isSettled ? { json: {} } : undefined;
				},
			}),
	)) as Outcome;
	if (outcome instanceof Failure) {
		if (isTurnedDown(outcome)) return { whyUnplaced: outcome.message };
		throw visit.write.mayBeStored ? withDoubt(outcome, booking, change) : outcome;
	}
	if (isSettled) return {};
	if (call.settings.dryRun) return await rehearsed(visit, booking, outcome.json);

	const { was_replayed, already_written, ...reply } = outcome.json;
	const after =
		(reply.id && bookingShape(reply)) ||
		(await settle(async () => await readBooking({ ...visit })));
	if (after instanceof Failure) throw withDoubt(after, booking, change);
	if (isAffected(call, after))
		return { whyUnplaced: 'The practice software did not make the change' };
	return { after, wasReplayed: Boolean(was_replayed ?? already_written) };
}
