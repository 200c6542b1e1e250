import { outputsFailures } from '../../../shared/actions/onError';
import type { ApiClient } from '../../../shared/api/client';
import { clinicName } from '../../../shared/api/clinic';
import { Failure, settle } from '../../../shared/api/failure';
import { perRun } from '../../../shared/api/perRun';
import { DAY_MS } from '../../../shared/api/windows';
import { orElse } from '../../../shared/coordination/coordination';
import type { Outcome } from '../../../shared/jobs/call';
import { stringOf } from '../../../shared/model/json';
import { clinicDate, epochMs } from '../../diary';
import type { Clearing } from './fields';

// A node that stops outputs nothing, and the API keeps no trace of where a visit was. So a run that
// stops notes the visits that it has changed, and the next one outputs them for their patients to be told.

const KEPT_MS = 30 * DAY_MS;
const REPORTED = 'reported';

interface Change {
	call: Clearing;
	previousStart: string;
}

const changesBy = perRun(() => new Map<string, Change>());

/** What any item of this node run has changed, by booking. */
export function changesOfRun({ api }: Clearing): Map<string, Change> {
	return changesBy(api);
}

/** It is kept, since an execution that has been stopped can no longer ask for it. */
const clinics = new WeakMap<ApiClient, string>();

async function topicOf({ api, values }: Clearing): Promise<string> {
	const clinic = clinics.get(api) ?? (await clinicName(api));
	clinics.set(api, clinic);
	return `${clinic} cleared ${values.clinician_id}`;
}

/** A failure here must not take the place of the run's own outcome. */
export async function noteVisit(call: Clearing, bookingId: string, text: string): Promise<void> {
	if (call.settings.dryRun) return;
	await settle(async () => {
		await call.api.coordination.notes.put(await topicOf(call), { key: bookingId, text }, KEPT_MS);
	});
}

/** The former start of each visit of these days that a run may have changed and did not output. */
export async function unreportedVisits(call: Clearing): Promise<Record<string, string>> {
	const { from = '', to } = call.values;
	const notes = await orElse(call.api.coordination.notes.read(await topicOf(call)), []);
	const isOfAbsence = (start: string): boolean =>
		start !== REPORTED && clinicDate(start) >= clinicDate(from) && epochMs(start) < epochMs(to);
	return Object.fromEntries(
		notes.filter(({ text }) => isOfAbsence(text)).map(({ key, text }) => [key, text]),
	);
}

/** Call it with all that an item ends in. A failure that stops the node loses the earlier items' output too. */
export async function noteOutcomes(call: Clearing, outcomes: Outcome[]): Promise<void> {
	const changes = changesOfRun(call);
	let stopsNode = false;
	for (const outcome of outcomes) {
		if (outcome instanceof Failure) {
			stopsNode = outcome.kind === 'canceled' || !outputsFailures(call.context);
			continue;
		}
		const [id, previousStart] = [outcome.json.id, outcome.json.previous_start_time].map(stringOf);
		if (!id || !previousStart) continue;
		if (outcome.json.outcome !== 'unplaced') changes.set(id, { call, previousStart });
		await noteVisit(call, id, REPORTED);
	}
	if (!stopsNode) return;
	for (const [id, change] of changes) await noteVisit(change.call, id, change.previousStart);
}
