import { randomUUID } from 'node:crypto';

import type { Contest } from '../shared/actions/writes';
import type { ApiClient, ApiResponse } from '../shared/api/client';
import { Failure, settle } from '../shared/api/failure';
import { withLock } from '../shared/api/locks';
import type { Call, Outcome, Output } from '../shared/jobs/call';
import { payloadOf, present } from '../shared/jobs/call';
import { dryRunNotes } from '../shared/jobs/dryRun';
import { hint } from '../shared/jobs/hint';
import { PatientFinder } from '../shared/lookup/patientFinder';
import { API } from '../shared/model/api';
import type { Patient } from '../shared/model/records/people';
import { patient as patientShape } from '../shared/model/records/people';
import type { Doubtful } from '../shared/verdicts/patient';
import { DOUBTS, judgePatient } from '../shared/verdicts/patient';
import type { PatientDetails } from '../shared/verdicts/patientDetails';
import { couldIdentify, detailsInRecord, holdsWholeName } from '../shared/verdicts/patientDetails';
import { PatientIndex, tellingKeys } from '../shared/verdicts/patientIndex';
import type { PatientMatch, Proof } from '../shared/verdicts/patientMatch';
import { isWaivable, moreThanName } from '../shared/verdicts/patientMatch';
import { differingKeys } from './differences';

type CreateCall = Call<object, { allowSimilar?: boolean }>;

/** What one node run has found out. A client lasts for that long. */
interface RunState {
	finder: PatientFinder;
	/** Its searches were made since then, and no other run's turn has ended that they do not show. */
	searchedSince: { time: number; turns: number };
	hasWarned?: boolean;
}

/** Staff register patients too, so a long run does not rely on a search for longer. */
const SEARCH_LIFETIME_MS = 60_000;
/** Starts the id of a patient whom a dry run would have registered. */
const REHEARSED = 'rehearsed ';

const runs = new WeakMap<ApiClient, RunState>();

let turnsEnded = 0;

const rehearsalOf = dryRunNotes(() => new PatientIndex());

function runOf(api: ApiClient): RunState {
	const run = runs.get(api) ?? {
		finder: new PatientFinder(api),
		searchedSince: { time: 0, turns: 0 },
	};
	runs.set(api, run);
	return run;
}

function recordOf(call: CreateCall): Patient {
	const id = REHEARSED + randomUUID();
	return patientShape({ ...payloadOf(call), id, created_at: new Date().toISOString() }) ?? { id };
}

/** Namesakes and relatives have the same name, or the same email, so neither alone shows who it is. */
const isProof: Proof = (agrees) =>
	agrees.includes('nhsNumber') || (holdsWholeName(agrees) && moreThanName(agrees));

/** Two who may be one person take turns, so that the second sees the first. */
export function registrationTurn(call: CreateCall): Contest<Patient> {
	const { api } = call;
	const details = detailsInRecord(recordOf(call));
	const names = tellingKeys(details).map(([, key]) => `patient ${key}`);
	return {
		hold: async (work) =>
			await withLock(api, names, async () => {
				const result = await work().finally(() => turnsEnded++);
				// The run knows what its own turn stored, unless that failed.
				if (!(result instanceof Failure)) runOf(api).searchedSince.turns++;
				return result;
			}),
	};
}

async function lookUp(call: CreateCall, details: PatientDetails): Promise<PatientMatch> {
	const { api, settings } = call;
	const run = runOf(api);
	const { finder, searchedSince } = run;
	if (searchedSince.turns !== turnsEnded || Date.now() - searchedSince.time > SEARCH_LIFETIME_MS) {
		finder.forgetSearches();
		run.searchedSince = { time: Date.now(), turns: turnsEnded };
	}
	const match = await settle(
		async () => await finder.matchBySearch(details, isProof, rehearsalOf(call)),
	);
	if (!(match instanceof Failure)) return match;
	finder.forgetFailures();
	if (match.status !== 403) throw match;
	if (settings.allowSimilar) return { same: [], similar: [] };
	throw match.with({
		message:
			'The client may not read patients, so the node cannot check whether this one is registered',
		description: `Give the client the scope "${API.patients.list.scope}", and list it in the credential if its Scope is filled in. Or switch on the option 'Allow Similar', which registers the patient unchecked.`,
	});
}

function refusal(similar: Doubtful): Failure {
	const advice = "Check the details against the practice's record. If this is someone else,";
	return new Failure(
		`The patient was not added, because a registered patient has ${DOUBTS[similar.doubt]}`,
		isWaivable(similar)
			? `${advice} switch on the option 'Allow Similar'.`
			: `${advice} correct the 'NHS Number' or leave it out.`,
	);
}

/** One warning serves a run of any length. */
function warnOfDifferences({ api, context }: CreateCall): void {
	const run = runOf(api);
	if (run.hasWarned) return;
	run.hasWarned = true;
	hint(
		context,
		'A patient was already registered with other details. Those listed under not_stored were not stored: use Patient > Update to change them.',
		'warning',
	);
}

function asFound(call: CreateCall, patient: Patient): Output {
	const not_stored = differingKeys(payloadOf(call), patient);
	if (not_stored.length > 0) warnOfDifferences(call);
	const { json } = present(call, patient);
	const id = patient.id.startsWith(REHEARSED) ? null : json.id;
	return { json: { ...json, id, was_created: false, not_stored } };
}

/** The patient, where they are registered already. It refuses one who may be. */
export async function registeredPatient(call: CreateCall): Promise<Output | undefined> {
	const { settings } = call;
	const record = recordOf(call);
	const details = detailsInRecord(record);
	if (!couldIdentify(details)) return undefined;

	const { same, similar } = await lookUp(call, details);
	const [only, another] = same;
	if (another) {
		throw new Failure(
			`The patient was not added, because ${same.length} registered patients have these details`,
			"Add a detail that tells them apart, such as the 'NHS Number'.",
		);
	}
	if (only) return asFound(call, only.patient);
	const doubtful = similar.find((each) => !(settings.allowSimilar && isWaivable(each)));
	if (doubtful) throw refusal(doubtful);
	rehearsalOf(call)?.add(record);
	return undefined;
}

/** How the API matches is unknown, so whoever it gives back is judged too. */
export function finishRegistration(
	call: CreateCall,
	{ status, body: patient }: ApiResponse<Patient>,
): Outcome {
	runOf(call.api).finder.add(patient);
	if (status === 201)
		return { json: { ...present(call, patient).json, was_created: true, not_stored: [] } };
	const { verdict, agrees, differs } = judgePatient(detailsInRecord(recordOf(call)), patient);
	// The reply is not specified, and one with no details shows nobody else.
	if (verdict === 'same' || agrees.length + differs.length === 0) return asFound(call, patient);
	call.write.reject();
	return new Failure(
		'The practice software took this person for another patient, and did not add them',
		'Add them there by hand.',
	);
}
