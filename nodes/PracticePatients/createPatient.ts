import { randomUUID } from 'node:crypto';

import type { ApiClient, ApiResponse } from '../shared/api/client';
import { Failure, settle } from '../shared/api/failure';
import { perRun } from '../shared/api/perRun';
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
import { PatientIndex } from '../shared/verdicts/patientIndex';
import type { PatientMatch, Proof } from '../shared/verdicts/patientMatch';
import { isWaivable, moreThanName } from '../shared/verdicts/patientMatch';
import { differingKeys } from './differences';
import { learnFromRivals, patientLocks } from './locks';

type CreateCall = Call<object, { allowSimilar?: boolean }>;

/** What one node run has found out. A client lasts for that long. */
interface RunState {
	finder: PatientFinder;
	/** Its searches were made since then. */
	searchedAt: number;
	hasWarned?: boolean;
}

/** Staff register patients too, so a long run does not rely on a search for longer. */
const SEARCH_LIFETIME_MS = 60_000;
/** Starts the id of a patient whom a dry run would have registered. */
const REHEARSED = 'rehearsed ';

const runOf = perRun((api: ApiClient): RunState => ({
	finder: new PatientFinder(api),
	searchedAt: 0,
}));

const rehearsalOf = dryRunNotes(() => new PatientIndex());

function recordOf(call: CreateCall): Patient {
	const id = REHEARSED + randomUUID();
	return patientShape({ ...payloadOf(call), id, created_at: new Date().toISOString() }) ?? { id };
}

/** Namesakes and relatives have the same name, or the same email, so neither alone shows who it is. */
const isProof: Proof = (agrees) =>
	agrees.includes('nhsNumber') || (holdsWholeName(agrees) && moreThanName(agrees));

export function registrationLocks(call: CreateCall): string[] {
	return patientLocks(detailsInRecord(recordOf(call)));
}

async function search(call: CreateCall, details: PatientDetails): Promise<PatientMatch> {
	const run = runOf(call.api);
	if (Date.now() - run.searchedAt > SEARCH_LIFETIME_MS) {
		run.finder.forgetSearches();
		run.searchedAt = Date.now();
	}
	return await run.finder.matchBySearch(details, isProof, rehearsalOf(call));
}

/** It adds to the search that came before the locks, and so as a rule takes no request. */
async function searchAgain(call: CreateCall, details: PatientDetails): Promise<PatientMatch> {
	const { finder, searchedAt } = runOf(call.api);
	if (await learnFromRivals(call.api, finder, patientLocks(details), searchedAt)) {
		finder.forgetSearches();
		return await search(call, details);
	}
	return finder.matchKnown(details, isProof);
}

async function lookUp(
	call: CreateCall,
	details: PatientDetails,
	find: typeof search,
): Promise<PatientMatch> {
	const { api, settings } = call;
	const match = await settle(async () => await find(call, details));
	if (!(match instanceof Failure)) return match;
	runOf(api).finder.forgetFailures();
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

async function findRegistered(call: CreateCall, find: typeof search): Promise<Output | undefined> {
	const { settings } = call;
	const record = recordOf(call);
	const details = detailsInRecord(record);
	if (!couldIdentify(details)) return undefined;

	const { same, similar } = await lookUp(call, details, find);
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

/** The patient, where they are registered already. It refuses one who may be. */
export async function registeredPatient(call: CreateCall): Promise<Output | undefined> {
	return await findRegistered(call, search);
}

/** The same, for whom another run has registered in the meantime. */
export async function justRegisteredPatient(call: CreateCall): Promise<Output | undefined> {
	return await findRegistered(call, searchAgain);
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
