import { Failure } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import type { Group } from '../../shared/jobs/rows/row';
import { indexRows } from '../../shared/jobs/rows/row';
import { API } from '../../shared/model/api';
import { memberPatientId } from '../../shared/model/owners';
import type { ListMember } from '../../shared/model/records/people';
import type { SetCall } from './fields';

/** By patient. A list may hold someone twice. */
type Members = Map<string, Group<ListMember>>;

export interface Plan {
	/** The input items that name this list. */
	calls: Group<SetCall>;
	members: Members;
	unwanted: Members;
	readAt: number;
}

export async function readMembers({ api, ids }: SetCall): Promise<Members> {
	const members = await readLists(api, [{ endpoint: API.listMembers.list, ids }]);
	return indexRows(members, memberPatientId);
}

export async function planList(calls: Group<SetCall>): Promise<Plan> {
	const readAt = Date.now();
	const members = await readMembers(calls[0]);
	const wanted = new Set(calls.map(({ values }) => values.patient_id));
	const unwanted = new Map([...members].filter(([patientId]) => !wanted.has(patientId)));
	return { calls, members, unwanted, readAt };
}

export function checkRemoval({ calls, members, unwanted }: Plan): void {
	const isLarge = unwanted.size > members.size / 2;
	if (!isLarge || calls.every(({ settings }) => settings.allowLargeRemoval)) return;
	throw new Failure(
		`This would take ${unwanted.size} of the list's ${members.size} patients off it, so the list was left as it is`,
		"Check that the input has every patient who belongs on the list. If it does, switch on 'Allow Large Removal' under Options.",
	);
}
