import type { ApiClient } from '../shared/api/client';
import { Failure, toFailure } from '../shared/api/failure';
import { perRun } from '../shared/api/perRun';
import { field } from '../shared/fields/field';
import type { Call } from '../shared/jobs/call';
import { deathQueries, readDeaths } from '../shared/lookup/deaths';

export const skipDeceasedCheck = field({
	displayName: 'Skip Deceased Check',
	name: 'skipDeceasedCheck',
	type: 'boolean',
	default: false,
	description:
		'Whether to send the form without looking for a booking that was canceled with the reason Patient Deceased',
	wire: { local: true },
});

const SKIP_OPTION = "switch on 'Skip Deceased Check' under Options";
/** For more patients than this, one reading for everyone is cheaper. */
const MOST_ASKED_SINGLY = 3;

const runOf = perRun((): { asked: number; everyone?: Set<string> } => ({ asked: 0 }));

async function deathsFor(api: ApiClient, patientId: string): Promise<Set<string>> {
	const run = runOf(api);
	if (++run.asked <= MOST_ASKED_SINGLY) return await readDeaths(api, deathQueries(patientId));
	return (run.everyone ??= await readDeaths(api, deathQueries()));
}

export async function refuseDeceased({
	api,
	values,
	settings,
}: Call<{ patient_id: string }, { skipDeceasedCheck?: boolean }>): Promise<undefined> {
	if (settings.skipDeceasedCheck) return;
	const dead = await deathsFor(api, values.patient_id).catch((error: unknown) => {
		const failure = toFailure(error);
		if (failure.status !== 403) throw failure;
		throw failure.with({
			description: `${failure.description} The scope shows whether the patient has died. To do without it, ${SKIP_OPTION}.`,
		});
	});
	if (!dead.has(values.patient_id.toLowerCase())) return;
	throw new Failure(
		'The form was not sent, because a booking of this patient has the cancellation reason Patient Deceased',
		`If that is a mistake, correct it in the practice software, or ${SKIP_OPTION}.`,
	);
}
