import type { INodeListSearchItems } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { ListRequest } from '../api/pages';
import { readPage } from '../api/pages';
import { API } from '../model/api';
import type { ListEndpoint } from '../model/endpoint';
import { ownerIds } from '../model/owners';
import { nameOf } from '../model/people';
import type { Owned } from '../model/records/common';
import { londonTime } from '../values/dates';
import type { NamedRecord } from './byName';
import { idQueries, isNamedBy, patientSearches } from './patients';
import type { PickerSource, Search } from './picker';
import { entry } from './picker';

/** Each costs requests of their own. Beyond this, the text has to say more. */
const MAX_NAMESAKES = 3;

async function firstPages<R>({ api }: Search, lists: Array<ListRequest<R>>): Promise<R[]> {
	const pages = await Promise.all(lists.map(async (list) => await readPage(api, list)));
	return pages.flatMap(({ records }) => records);
}

function chosenPatient(search: Search): string | undefined {
	return search.chosen(
		'patientId',
		'filters.patientId',
		'additionalFields.patientId',
		'options.expectedPatientId',
	);
}

async function namedPatients(search: Search): Promise<string[]> {
	if (search.text === '' || chosenPatient(search)) return [];
	const found = await settle(async () => await firstPages(search, patientSearches(search)));
	// A client that may not read patients can still search the labels.
	if (found instanceof Failure && found.status === 403) return [];
	if (found instanceof Failure) throw found;
	const ids = new Set(found.filter((each) => isNamedBy(each, search.text)).map(({ id }) => id));
	return ids.size > MAX_NAMESAKES ? [] : [...ids];
}

/** The records of the node's patient; with none, those of whom the text names, then everyone's. */
export function byPatient<R>(lists: {
	ofPatient: (patientId: string) => Array<ListRequest<R>>;
	ofEveryone: () => Array<ListRequest<R>>;
	order?: (a: R, b: R) => number;
}): Pick<PickerSource<R>, 'records' | 'namedRecords' | 'lists'> {
	const recordsOf = async (search: Search, patientIds: string[]): Promise<R[]> =>
		(await firstPages(search, patientIds.flatMap(lists.ofPatient))).sort(lists.order ?? (() => 0));
	return {
		records: async (search) => await recordsOf(search, [chosenPatient(search) ?? []].flat()),
		namedRecords: async (search) => await recordsOf(search, await namedPatients(search)),
		lists: (search) => (chosenPatient(search) ? [] : lists.ofEveryone()),
	};
}

/** A label does without a name that cannot be read. */
export async function readPatientNames(records: Owned[], search: Search): Promise<void> {
	const ids = [...new Set(records.flatMap((record) => ownerIds(record, 'patient')))];
	const lists = idQueries(ids).map((query) => ({ endpoint: API.patients.list, query }));
	const patients = await settle(async () => await firstPages(search, lists));
	if (patients instanceof Failure) return;
	for (const patient of patients) search.names.set(patient.id, nameOf(patient));
}

/** The label of a record whose patient's name `readPatientNames` has read. */
export function patientsEntry(
	record: Owned & { id: string; created_at?: string | null },
	{ names }: Search,
	...what: Array<string | null | undefined>
): INodeListSearchItems {
	const [patientId] = ownerIds(record, 'patient');
	return entry(record, names.get(patientId), ...what, londonTime(record.created_at));
}

/** Letters, notes and results, under their patient, title and date. */
export function patientDocuments<R extends NamedRecord & Owned>(
	endpoint: ListEndpoint<R>,
): PickerSource<R> {
	return {
		...byPatient({
			ofPatient: (patient_id) => [{ endpoint, query: { patient_id } }],
			ofEveryone: () => [{ endpoint }],
		}),
		readNames: readPatientNames,
		entries: (record, search) => [patientsEntry(record, search, nameOf(record))],
	};
}
