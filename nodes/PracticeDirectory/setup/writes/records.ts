import type { IDataObject } from 'n8n-workflow';

import { settle } from '../../../shared/api/failure';
import { readLists } from '../../../shared/api/pages';
import { API } from '../../../shared/model/api';
import type { Endpoint } from '../../../shared/model/endpoint';
import { idNames } from '../../../shared/model/endpoint';
import { memberPatientId } from '../../../shared/model/owners';
import { ASSUMPTIONS } from '../assumptions';
import type { Verdict } from '../finding';
import { fail, isRefusal, pass, unknown } from '../finding';
import { dayIn, idsOf, timeIn } from '../reads/samples';
import { needed, readBack } from './readBack';
import type { Trial } from './trial';
import { MARK } from './trial';

interface Kind {
	create: Endpoint<{ id: string }>;
	get: Endpoint<object>;
}

async function judgeKind(
	trial: Trial,
	kind: Kind,
	body: IDataObject,
	leaves: string,
): Promise<Verdict> {
	const ids = { patient_id: trial.patientId };
	return await readBack(body, async () => {
		const { id } = (await trial.write({ endpoint: kind.create, ids, body }, { leaves })).body;
		const ownId = idNames(kind.get).at(-1) ?? '';
		return await trial.read({ endpoint: kind.get, ids: { ...ids, [ownId]: id } });
	});
}

async function judgeMembers(trial: Trial): Promise<Verdict> {
	trial.needToUndo(API.lists.delete);
	const list = await trial.write(
		{ endpoint: API.lists.create, body: { name: MARK } },
		{ stray: 'list' },
	);
	const ids = { list_id: list.body.id };
	try {
		const request = {
			endpoint: API.listMembers.create,
			ids,
			body: { patient_id: trial.patientId },
		};
		const added = await settle(async () => await trial.write(request));
		if (isRefusal(added)) return fail('The API refused to add the test patient to a list.');
		needed(added);
		const members = await readLists(trial.setting.api, [{ endpoint: API.listMembers.list, ids }]);
		return members.map(memberPatientId).includes(trial.patientId)
			? pass('The test patient was added to a list, and found in it.')
			: fail("The list's member does not name the test patient.");
	} finally {
		await trial.undo({ endpoint: API.lists.delete, ids }, `delete the list "${MARK}"`);
	}
}

export async function checkRecords(trial: Trial, clinician_id?: string): Promise<void> {
	const { samples } = trial.setting;
	const patient_id = trial.patientId;
	const [insurance_company_id] = idsOf(await samples.recordsOf(API.insuranceCompanies.list));
	const [digital_form_id] = idsOf(await samples.recordsOf(API.forms.list));
	const note = { patient_id, title: MARK, content: MARK, ...(clinician_id && { clinician_id }) };
	const policy = insurance_company_id && {
		payor_type: 'insurance_company',
		insurance_company_id,
		insurance_policy_number: 'CHECK-1',
		insurance_authorization_code: 'CHECK-2',
		insurance_policy_start_date: dayIn(-2),
		insurance_policy_end_date: dayIn(-1),
	};
	const payor = { payor_type: 'patient', notes: MARK, ...policy };
	const form = { patient_id, digital_form_id, due_at: timeIn(400) };

	await trial.checkWritten(
		'notes',
		API.notes.create,
		async () => await judgeKind(trial, API.notes, note, 'note'),
	);
	await trial.checkWritten(
		'payors',
		API.payors.create,
		async () => await judgeKind(trial, API.payors, payor, 'payor'),
	);
	await trial.checkWritten('form responses', API.formResponses.create, async () =>
		digital_form_id
			? await judgeKind(trial, API.formResponses, form, 'form to fill in')
			: unknown('No form could be read. Run the check again when the practice has one.'),
	);
	await trial.check(ASSUMPTIONS.members, async () => await judgeMembers(trial));
}
