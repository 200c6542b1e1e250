import { Failure, settle } from '../../../shared/api/failure';
import type { CallOf, Outcome, Output } from '../../../shared/jobs/call';
import { present } from '../../../shared/jobs/call';
import { writeOne } from '../../../shared/jobs/oneWrite';
import { summaryOfExisting } from '../../../shared/jobs/summary';
import { epochMs } from '../../diary';
import { idOf } from '../../guard/entries';
import { ownVisitsInTheWay } from '../../guard/refusal';
import { rehearsalOf } from '../../guard/rehearsal';
import { checkNotPast } from '../checks';
import { completeNewBooking } from '../completion';
import { bookingAt } from '../earlierBooking';
import type { createFields } from '../fields';
import { asMeant } from '../ownVariant';
import { clinicianOf, variantOf } from '../variants';
import { bookingCreation } from '../writes';

export type SeriesVisit = CallOf<typeof createFields>;

/** The visit that the guard found in the way, if it is the very one that is wanted. */
async function alreadyBooked(visit: SeriesVisit): Promise<Output | undefined> {
	const { start_time } = visit.values;
	const own = ownVisitsInTheWay.get(visit);
	const clinician_id = own && idOf(await clinicianOf(visit));
	if (!own || own.start !== epochMs(start_time) || own.clinicianId !== clinician_id) return;

	const wanted = idOf((await asMeant(visit)).service_variant_id);
	// An earlier item of a dry run would have booked it.
	if (rehearsalOf(visit)?.has(own.id))
		return own.variantIds?.[0] === wanted ? { json: { id: null } } : undefined;
	const booking = await bookingAt(visit, { start_time, clinician_id }, (each) =>
		[undefined, wanted].includes(variantOf(each)?.id),
	);
	return booking ? present(visit, booking) : undefined;
}

/** So a series that stopped midway is finished by asking for it again. */
async function unlessBooked(visit: SeriesVisit, refusal: Failure): Promise<Outcome> {
	const found = await settle(async () => await alreadyBooked(visit));
	if (!found || found instanceof Failure) return found ?? refusal;
	const rehearsal = visit.settings.dryRun && {
		dry_run: true,
		summary: await summaryOfExisting(visit, found.json),
	};
	return { json: { ...rehearsal, ...found.json, was_created: false } };
}

export async function bookVisit(visit: SeriesVisit): Promise<Outcome> {
	const outcome = (await settle(async () => await writeOne(visit, bookingCreation))) as Outcome;
	if (outcome instanceof Failure) return await unlessBooked(visit, outcome);
	return { json: { ...outcome.json, was_created: true } };
}

async function checkDiary(visit: SeriesVisit): Promise<Outcome | undefined> {
	const { values, settings, write } = visit;
	if (settings.dryRun) return await bookVisit(visit);
	if (write.mayBeStored) return undefined;
	const checked = await settle(async () => {
		checkNotPast(values, settings);
		await completeNewBooking(visit);
	});
	return checked instanceof Failure ? await unlessBooked(visit, checked) : undefined;
}

/** It writes nothing, and gives nothing for a visit that is free and has still to be booked. */
export async function checkVisit(
	visit: SeriesVisit,
	checkHours: (visit: SeriesVisit) => Promise<void>,
): Promise<Outcome | undefined> {
	const outcome = await checkDiary(visit);
	if (outcome instanceof Failure || outcome?.json.was_created === false || visit.write.mayBeStored)
		return outcome;
	return (await settle(async () => await checkHours(visit))) ?? outcome;
}
