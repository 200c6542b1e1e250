import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../../shared/api/failure';
import { readLists } from '../../../shared/api/pages';
import { DAY_MS } from '../../../shared/api/windows';
import { API } from '../../../shared/model/api';
import type { Patient } from '../../../shared/model/records/people';
import { timestamp } from '../../../shared/values/dates';
import { ASSUMPTIONS } from '../assumptions';
import type { Verdict } from '../finding';
import { fail, listOf, pass, unknown } from '../finding';
import { idsOf } from '../reads/samples';
import { needed } from './readBack';
import type { Trial } from './trial';

/** Far enough for no search to take the namesake for a slip of the test patient. */
const NAMESAKE_IS_OLDER_BY_DAYS = 4000;
const MAX_NAMESAKES = 300;
const RECENT_MS = 5 * 60_000;
const COPY = 'copy of the test patient';

/** Whether the API took these details for someone else's. Any patient that it adds goes into `made`. */
async function isTakenForAnother(
	trial: Trial,
	body: IDataObject,
	made: Patient[],
): Promise<boolean> {
	const reply = await trial.write({ endpoint: API.patients.create, body }, { stray: COPY });
	const { status, body: patient, serverTime = Date.now() } = reply;
	const isOwn =
		patient.first_name === body.first_name && patient.date_of_birth === body.date_of_birth;
	// Whoever is in `made` is made inactive, so the status alone is not trusted to mean a new record.
	const isRecent = serverTime - Date.parse(patient.created_at ?? '') < RECENT_MS;
	if (status === 201 && isOwn && isRecent && patient.id !== trial.patientId) {
		made.push(patient);
		trial.leave(COPY);
	}
	return !isOwn;
}

async function judgeMatching(trial: Trial, made: Patient[]): Promise<Verdict> {
	const { first_name, last_name, date_of_birth, email } = trial.setting.patient;
	if (!first_name || !last_name || !date_of_birth || !email)
		return unknown('Give the test patient a whole name, a date of birth and your own email.');
	const same = { first_name, last_name, date_of_birth, email };
	const earlier = timestamp(Date.parse(date_of_birth) - NAMESAKE_IS_OLDER_BY_DAYS * DAY_MS);
	const others = {
		'a namesake with another date of birth': { ...same, date_of_birth: earlier.slice(0, 10) },
		'a twin with the same email': { ...same, first_name: 'Test Twin' },
	};
	await isTakenForAnother(trial, same, made);
	const findsSame = made.length === 0;
	const confused: string[] = [];
	for (const [who, body] of Object.entries(others))
		if (await isTakenForAnother(trial, body, made)) confused.push(who);
	if (confused.length > 0) return fail(`The API took ${listOf(confused)} for another patient.`);
	const own = findsSame
		? 'It found the same patient again.'
		: 'It added the same patient again, which the nodes prevent by looking first.';
	return pass(`The API told a namesake and a twin from the test patient. ${own}`);
}

async function judgeSearches(trial: Trial, patient?: Patient): Promise<Verdict> {
	if (!patient) return unknown('No patient was added in this run. Try another test patient.');
	const alone = await settle(
		async () => await trial.read({ endpoint: API.patients.get, ids: { patient_id: patient.id } }),
	);
	if (alone instanceof Failure && alone.status === 404) return fail('A new patient was not found.');
	needed(alone);
	for (const key of ['first_name', 'last_name', 'date_of_birth'] as const) {
		const request = { endpoint: API.patients.list, query: { [key]: patient[key] } };
		const ids = idsOf(await readLists(trial.setting.api, [request], MAX_NAMESAKES));
		if (ids.includes(patient.id)) continue;
		return ids.length < MAX_NAMESAKES
			? fail(`A new patient was not yet listed by ${key}.`)
			: unknown("Too many patients share the test patient's details. Try another test patient.");
	}
	return pass('A new patient was found at once in each way.');
}

/** A patient cannot be deleted, but one with no active connection leaves the practice's list. */
async function deactivate(trial: Trial, { id: patient_id }: Patient): Promise<void> {
	const byHand = 'archive the copies of the test patient';
	const request = { endpoint: API.connections.list, ids: { patient_id } };
	const connections = await settle(async () => await readLists(trial.setting.api, [request]));
	if (connections instanceof Failure) return trial.askToUndo(byHand);
	for (const connection_id of idsOf(connections)) {
		const ids = { patient_id, connection_id };
		await trial.undo({ endpoint: API.connections.update, ids, body: { is_active: false } }, byHand);
	}
}

export async function checkMatching(trial: Trial): Promise<void> {
	const made: Patient[] = [];
	try {
		await trial.check(ASSUMPTIONS.matching, async () => await judgeMatching(trial, made));
		await trial.check(ASSUMPTIONS.newPatients, async () => await judgeSearches(trial, made.at(-1)));
	} finally {
		for (const patient of made) await deactivate(trial, patient);
	}
}
