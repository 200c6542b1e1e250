import { randomUUID } from 'node:crypto';

import { Failure, settle } from '../../../shared/api/failure';
import { readLists } from '../../../shared/api/pages';
import { pause } from '../../../shared/api/waiting';
import { API } from '../../../shared/model/api';
import {
	firstFailedItem,
	importBatchIdOf,
	isImportFinished,
} from '../../../shared/model/importBatch';
import type { Letter } from '../../../shared/model/records/documents';
import { asSent } from '../../../shared/model/shape';
import { ASSUMPTIONS } from '../assumptions';
import type { Verdict } from '../finding';
import { fail, isRefusal, pass, unknown } from '../finding';
import { idsOf } from '../reads/samples';
import { blankPdf } from './blankPdf';
import { needed, readBack, refusalOf } from './readBack';
import type { Trial } from './trial';
import { MARK } from './trial';

const SHARED = 'automatically_create_resource_permission_for_patient';
const UNSHARED = { [SHARED]: false, notify_patient_of_resource_permission: false };
const LOOKS = 15;
const LOOK_MS = 2000;

async function judgeUpload(trial: Trial, letter: Letter): Promise<Verdict> {
	const import_batch_id = importBatchIdOf(letter);
	if (!import_batch_id) return fail('The reply to an upload names no import batch.');
	const request = { endpoint: API.importBatches.get, ids: { import_batch_id } };
	for (let look = 0; look < LOOKS; look++) {
		await pause(LOOK_MS, trial.setting.signal);
		const batch = await settle(async () => await trial.read(request));
		if (batch instanceof Failure && batch.status === 404) continue;
		if (!isImportFinished(needed(batch))) continue;
		return firstFailedItem(needed(batch))
			? fail('A blank PDF failed to import.')
			: pass("A letter's file was imported, and its batch said so.");
	}
	return unknown("The import had not ended after 30 s. Look for the test patient's letter later.");
}

async function judgeSharing(
	trial: Trial,
	stored: Letter,
	before: number | Failure,
): Promise<Verdict> {
	const after = await trial.messages();
	const shared = asSent(stored)[SHARED];
	if (shared === true) return fail('A letter was shared although sharing was off.');
	if (typeof after === 'number' && typeof before === 'number' && after > before)
		return fail('The test patient got a message about a letter that was not shared.');
	return shared === false
		? pass('A letter with sharing off stayed unshared.')
		: unknown('A letter does not show its sharing. Look whether the test patient can see it.');
}

export async function checkLetter(trial: Trial): Promise<void> {
	const before = await trial.messages();
	const sent = { patient_id: trial.patientId, title: MARK, status: 'draft', filename: 'check.pdf' };
	const body = { ...sent, ...UNSHARED, file_base64: blankPdf().toString('base64') };
	const made = await settle(
		async () =>
			(await trial.write({ endpoint: API.letters.create, body }, { leaves: 'letter' })).body,
	);
	await trial.check(ASSUMPTIONS.uploads, async () => await judgeUpload(trial, needed(made)));
	const stored = await settle(
		async () =>
			await trial.read({ endpoint: API.letters.get, ids: { letter_id: needed(made).id } }),
	);
	await trial.checkWritten(
		'letters',
		API.letters.create,
		async () => await readBack(sent, async () => await Promise.resolve(needed(stored))),
	);
	await trial.check(ASSUMPTIONS.letterSharing, async () =>
		made instanceof Failure && made.problems?.some(({ param = '' }) => param in UNSHARED)
			? refusalOf(UNSHARED, made)
			: await judgeSharing(trial, needed(stored), before),
	);
}

export async function checkResults(trial: Trial): Promise<void> {
	const patient_id = trial.patientId;
	const body = { patient_id, title: MARK, status: 'draft', ...UNSHARED };
	const request = { endpoint: API.testResults.list, query: { patient_id } };
	const listed = async (): Promise<string[]> =>
		idsOf(await readLists(trial.setting.api, [request]));

	await trial.check(ASSUMPTIONS.newResults, async () => {
		const made = await trial.write(
			{ endpoint: API.testResults.create, body },
			{ leaves: 'test result' },
		);
		return (await listed()).includes(made.body.id)
			? pass('A new test result was listed at once.')
			: fail('A new test result was not yet listed.');
	});
	await trial.check(ASSUMPTIONS.refusedBatch, async () => {
		const before = await listed();
		const items = [body, { ...body, patient_id: randomUUID() }];
		const batch = { endpoint: API.testResults.createMany, body: { items } };
		const reply = await settle(async () => await trial.write(batch));
		const isRefused = isRefusal(reply) || (reply instanceof Failure && reply.status === 404);
		if (!isRefused) needed(reply);
		const isStored = (await listed()).length > before.length;
		if (isStored) trial.leave('test result');
		if (!isRefused) return unknown('The API did not refuse a batch with an unknown patient in it.');
		return pass(`A refused batch stored ${isStored ? 'its good row' : 'nothing'}. Either suits.`);
	});
}
