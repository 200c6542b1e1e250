import type { Output } from '../../../shared/jobs/call';
import { present } from '../../../shared/jobs/call';
import { recordNames } from '../../../shared/lookup/recordNames';
import type { Booking } from '../../../shared/model/records/scheduling';
import { londonTime } from '../../../shared/values/dates';
import { isCanceled } from '../../../shared/model/visits';
import type { Block } from './block';
import type { Clearing } from './fields';
import type { Handling } from './visitWrite';

export interface ClearedVisit extends Handling {
	booking: Booking;
	previousStart: string;
}

const OUTCOMES = ['moved', 'covered', 'canceled', 'unplaced'] as const;

/** It goes by the booking itself, which staff may have changed again before a retry. */
function outcomeOf({ values }: Clearing, { after }: Handling): (typeof OUTCOMES)[number] {
	if (!after) return 'unplaced';
	if (isCanceled(after)) return 'canceled';
	return after.clinician?.id === values.clinician_id ? 'moved' : 'covered';
}

export function tally(call: Clearing, visits: ClearedVisit[]): string {
	const counts = OUTCOMES.flatMap((outcome) => {
		const { length } = visits.filter((visit) => outcomeOf(call, visit) === outcome);
		return length > 0 ? `${length} ${outcome}` : [];
	});
	return counts.join(', ') || 'none';
}

/** For a run that stops, whose patients must still be told. It names none of them. */
export function changesMade(call: Clearing, visits: ClearedVisit[]): string {
	const changes = visits.flatMap((visit) => {
		const outcome = outcomeOf(call, visit);
		const to = outcome === 'moved' ? ` to ${londonTime(visit.after?.start_time)}` : '';
		return visit.after ? `${londonTime(visit.previousStart)} was ${outcome}${to}` : [];
	});
	return changes.length > 0 && !call.settings.dryRun
		? `These visits have been changed: ${changes.join('; ')}.`
		: '';
}

async function summaryOfUnplaced({ api }: Clearing, visit: ClearedVisit): Promise<string> {
	const { booking, whyUnplaced } = visit;
	const name = await recordNames(api).name('booking_id', booking.id, {}, booking);
	return `Would leave this booking as it is: ${name}. ${whyUnplaced}.`;
}

export async function itemOf(call: Clearing, visit: ClearedVisit, block: Block): Promise<Output> {
	const { booking, after, previousStart, whyUnplaced, summary, wasReplayed } = visit;
	return {
		json: {
			...(call.settings.dryRun && {
				dry_run: true,
				summary: summary ?? (await summaryOfUnplaced(call, visit)),
				block_summary: block.sentence,
			}),
			...present(call, after ?? booking).json,
			outcome: outcomeOf(call, visit),
			previous_start_time: previousStart,
			previous_start_time_london: londonTime(previousStart),
			unplaced_reason: whyUnplaced ? `${whyUnplaced}.` : null,
			availability_period_id: block.id,
			...(wasReplayed && { was_replayed: true }),
		},
	};
}
