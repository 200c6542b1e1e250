import { getMany } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { remove, write } from '../shared/actions/writes';
import { Failure } from '../shared/api/failure';
import { readLists } from '../shared/api/pages';
import { dryRun, listOptions, options, paging, writeOptions } from '../shared/fields/common';
import { field, fields, required } from '../shared/fields/field';
import { listId, patientId, pickedFrom } from '../shared/fields/locators';
import type { CallOf } from '../shared/jobs/call';
import { listNamed } from '../shared/lookup/directory';
import { personEntry } from '../shared/lookup/patients';
import { chosenOrNamed, entry, picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import type { PathIds } from '../shared/model/endpoint';
import { ownerIds } from '../shared/model/owners';
import type { ListMember } from '../shared/model/records/people';
import { setMembers } from './setMembers';

const listMembers = picker('searchListMembers', {
	lists: async (search) => {
		const list_id = await chosenOrNamed(search, listNamed, 'listId');
		if (list_id) return [{ endpoint: API.listMembers.list, ids: { list_id } }];
		throw new Failure('Choose the list first', 'If it comes from an expression, switch to By ID.');
	},
	entries: (member: ListMember) => [
		entry(member, personEntry({ ...member, ...member.patient }).name),
	],
});

const listMemberId = field({
	displayName: 'List Member',
	name: 'listMemberId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	description: "The 'ID' that Get Many gives for the member",
	typeOptions: { loadOptionsDependsOn: ['listId.value'] },
	...pickedFrom(listMembers),
});

const membershipFields = fields(required(listId), required(patientId));

/** Every entry of the patient, since a list may hold someone twice. */
async function membershipsOf({ api, values }: CallOf<typeof membershipFields>): Promise<PathIds[]> {
	const { list_id, patient_id } = values;
	const members = await readLists(api, [{ endpoint: API.listMembers.list, ids: { list_id } }]);
	return members
		.filter((member) => [...ownerIds(member, 'patient'), member.id].includes(patient_id))
		.map(({ id }) => ({ list_id, list_member_id: id }));
}

export const listMember = resource('listMember', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Add',
			value: 'add',
			action: 'Add a patient to a list',
			description:
				"Put a patient on a list, such as a waiting list. Needs the patient's ID, and the list's name or ID.",
			routing: write({
				endpoint: API.listMembers.create,
				fields: [required(listId), required(patientId), writeOptions()],
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many list members',
			description: "List many patients who are on a list. Needs the list's name or ID.",
			routing: getMany({
				endpoint: API.listMembers.list,
				fields: [required(listId), ...paging, listOptions],
			}),
		},
		{
			name: 'Remove',
			value: 'remove',
			action: 'Remove a member from a list',
			description:
				"Take one entry off a list. Needs the list, and the member's ID that Get Many gives.",
			routing: remove({
				endpoint: API.listMembers.delete,
				fields: [required(listId), listMemberId, options(dryRun)],
			}),
		},
		{
			name: 'Remove Patient',
			value: 'removePatient',
			action: 'Remove a patient from a list',
			description:
				"Take a patient off a list, if they are on it. Needs the patient's ID, and the list's name or ID.",
			routing: remove({
				endpoint: API.listMembers.delete,
				fields: [...membershipFields, options(dryRun)],
				find: membershipsOf,
			}),
		},
		{
			name: 'Set',
			value: 'set',
			action: 'Set the members of a list',
			description:
				"Make a list hold exactly the patients of the input items, by adding the missing and taking off all others. Needs each patient's ID, and the list's name or ID.",
			routing: setMembers,
		},
	],
	default: 'getAll',
});
