import type { ApiClient } from '../../shared/api/client';
import { inTurns } from '../../shared/api/turns';
import { simplify } from '../../shared/fields/common';
import { fields } from '../../shared/fields/field';
import type { CallOf, Output } from '../../shared/jobs/call';
import { present } from '../../shared/jobs/call';
import { listOnce } from '../../shared/lookup/listing';
import { API } from '../../shared/model/api';
import type { Patient } from '../../shared/model/records/people';
import { checkFewEnoughForTool } from '../toolLimit';
import type { Group } from './groups';
import { Grouping } from './groups';
import { isCertain, reasonFor } from './reasons';

export const duplicateFields = fields(
	{
		displayName:
			'The node reads all patients, which takes about a minute for every 12,000, and gives an item for each group. It changes nothing: merge records in the practice software.',
		name: 'duplicatesNotice',
		type: 'notice',
		default: '',
	},
	simplify,
);

type DuplicatesCall = CallOf<typeof duplicateFields>;

/** A client lasts for one node run, whose further input items would only repeat the groups. */
const answered = new WeakSet<ApiClient>();

function oldestFirst(one: Patient, other: Patient): number {
	return Date.parse(one.created_at ?? '') - Date.parse(other.created_at ?? '') || 0;
}

function outputOf(call: DuplicatesCall, { patients, links }: Group): Output {
	const inOrder = patients.toSorted(oldestFirst);
	return {
		json: {
			verdict: links.every(isCertain) ? 'same' : 'doubtful',
			patient_ids: inOrder.map(({ id }) => id),
			patients: inOrder.map((patient) => present(call, patient).json),
			reasons: [...new Set(links.map(reasonFor))],
		},
	};
}

export async function findDuplicates(call: DuplicatesCall): Promise<Output[]> {
	const { api } = call;
	const patients = await listOnce(api, API.patients.list);
	if (answered.has(api)) return [];
	answered.add(api);

	const grouping = await Grouping.of(api, patients);
	checkFewEnoughForTool(call.context, grouping.groups.flatMap((group) => group.patients).length);
	const outputs: Output[] = [];
	await inTurns(api, grouping.groups, (group) => outputs.push(outputOf(call, group)));
	return outputs;
}
