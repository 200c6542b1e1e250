import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../shared/api/failure';
import type { Outcome, Output } from '../../shared/jobs/call';
import type { ItemWrite } from '../../shared/jobs/once/itemWrite';
import { freshWrite } from '../../shared/jobs/once/ledger';
import { deleteRecords, writeOne } from '../../shared/jobs/oneWrite';
import { rivalWrites } from '../../shared/jobs/rivals';
import { summaryOf } from '../../shared/jobs/summary';
import { recordNames } from '../../shared/lookup/recordNames';
import { API } from '../../shared/model/api';
import { nameOf } from '../../shared/model/people';
import type { ListMember } from '../../shared/model/records/people';
import { listMember } from '../../shared/model/records/people';
import type { SetCall } from './fields';
import type { Plan } from './plan';
import { readMembers } from './plan';

type Result = 'added' | 'kept' | 'removed' | 'not_removed';

const UNCHANGED = {
	kept: 'Would change nothing, because this patient is on the list.',
	not_removed: 'Would leave this patient on the list, because an item failed.',
};

function rowOf(
	{ ids }: SetCall,
	patient_id: string,
	outcome: Result,
	member: ListMember | null | undefined,
	more?: IDataObject,
): Output {
	const patient_name = nameOf({ ...member, ...member?.patient });
	return { json: { outcome, list_id: ids.list_id, patient_id, patient_name, ...more } };
}

export function unchanged(
	call: SetCall,
	patientId: string,
	outcome: keyof typeof UNCHANGED,
	member?: ListMember,
): Output {
	const rehearsal = call.settings.dryRun ? { dry_run: true, summary: UNCHANGED[outcome] } : {};
	return rowOf(call, patientId, outcome, member, rehearsal);
}

/** The list is read first, so the job goes on where the ledger cannot tell a retry. */
export async function openWrite(call: SetCall): Promise<ItemWrite> {
	const { ledger, item, operation, ids, values, write } = call;
	if (call.settings.dryRun) return write;
	const intent = { endpoint: operation.endpoint, ids, values };
	const kept = await settle(async () => await ledger.open(item.index, intent));
	if (kept instanceof Failure && kept.kind !== 'refused') throw kept;
	return kept instanceof Failure ? write : kept;
}

/** The real write would be refused for a patient who does not exist, and then remove nobody. */
async function rehearseAdding(call: SetCall): Promise<Output> {
	const { api, ids, values } = call;
	const { patient_id } = values;
	const names = recordNames(api);
	const patient = await names.record('patient_id', patient_id);
	if (names.isMissing('patient_id', patient_id))
		throw new Failure(`There is no patient with the ID ${patient_id}`, 'Check the ID.');
	const body = { patient_id, ...call.settings.extraFields };
	const summary = await summaryOf(call, { endpoint: API.listMembers.create, ids, body });
	return rowOf(call, patient_id, 'added', patient, { dry_run: true, summary });
}

export async function add(call: SetCall, { members, readAt }: Plan): Promise<Outcome> {
	const { api, ids, values, write } = call;
	const { patient_id } = values;
	const [present] = members.get(patient_id) ?? [];
	if (present) {
		return write.mayBeStored
			? rowOf(call, patient_id, 'added', present, { was_replayed: true })
			: unchanged(call, patient_id, 'kept', present);
	}
	if (call.settings.dryRun) return await rehearseAdding(call);

	const locks = [`list ${ids.list_id} member ${patient_id}`];
	const result = (await writeOne(call, {
		endpoint: API.listMembers.create,
		locks: () => locks,
		async lastCheck() {
			if ((await rivalWrites(api, locks, readAt)).length === 0) return undefined;
			const [member] = (await readMembers(call)).get(patient_id) ?? [];
			return member && unchanged(call, patient_id, 'kept', member);
		},
	})) as Outcome;
	if (result instanceof Failure || !write.mayBeStored) return result;
	const marks = result.json.was_replayed ? { was_replayed: true } : {};
	return rowOf(call, patient_id, 'added', listMember(result.json), marks);
}

/** Takes off every entry of one patient. */
export async function takeOff(
	call: SetCall,
	patientId: string,
	entries: ListMember[],
): Promise<Outcome> {
	const endpoint = API.listMembers.delete;
	const operation = { ...call.operation, endpoint };
	const removal = { ...call, operation, write: freshWrite({ endpoint, values: patientId }) };
	const targets = entries.map(({ id }) => ({ ...call.ids, list_member_id: id }));
	const outcomes = await deleteRecords(removal, async () => await Promise.resolve(targets));
	const [first] = outcomes;
	if (first instanceof Failure) {
		return first.with({ message: `A patient could not be taken off the list: ${first.message}` });
	}
	const rehearsal = call.settings.dryRun ? { dry_run: true, summary: first?.json.summary } : {};
	return rowOf(call, patientId, 'removed', entries[0], rehearsal);
}
