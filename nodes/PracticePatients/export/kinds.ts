import { DateTime } from 'luxon';

import type { Sender } from '../../shared/api/client';
import type { ListRequest } from '../../shared/api/pages';
import { readLists } from '../../shared/api/pages';
import { startWindows } from '../../shared/api/windows';
import { listOnce } from '../../shared/lookup/listing';
import { API } from '../../shared/model/api';
import type { Endpoint, ListEndpoint } from '../../shared/model/endpoint';
import { memberPatientId, ownerIds } from '../../shared/model/owners';
import { nameOf } from '../../shared/model/people';
import type { Owned } from '../../shared/model/records/common';
import type { Patient } from '../../shared/model/records/people';
import { RECALL_STATUSES } from '../../shared/model/visits';
import { timestamp } from '../../shared/values/dates';
import { judgePatient } from '../../shared/verdicts/patient';
import { detailsInRecord } from '../../shared/verdicts/patientDetails';
import { isParticular } from '../../shared/verdicts/patientMatch';

// Every kind of record that the API holds on a patient, and how to read theirs and no one else's.

const YEARS_BACK = 20;
const YEARS_AHEAD = 5;

export interface Subject {
	api: Sender;
	patient: Patient;
	/** Says why something that may be theirs is not in the export. */
	withhold(why: string): void;
}

export interface Kind {
	/** Names its folder and its file of records. */
	key: string;
	title: string;
	read(subject: Subject): Promise<object[]>;
	/** Gives one record again, with fresh links to its files. */
	get?: Endpoint<object>;
}

/** The API lists visits only between two times. */
export function visitSpan({ created_at }: Patient): [from: string, to: string] {
	const inYears = (years: number): number => DateTime.utc().plus({ years }).toMillis();
	const registered = Date.parse(created_at ?? '') || Infinity;
	return [timestamp(Math.min(inYears(-YEARS_BACK), registered)), timestamp(inYears(YEARS_AHEAD))];
}

/** The API may ignore the filter, so a record must itself say that it is this patient's alone. */
async function readOwn(subject: Subject, requests: Array<ListRequest<Owned>>): Promise<Owned[]> {
	const { api, patient } = subject;
	const records = await readLists(api, requests);
	const owners = (record: Owned): Set<string> => new Set(ownerIds(record, 'patient'));
	const nameless = records.filter((record) => owners(record).size === 0).length;
	const theirs = records.filter((record) => owners(record).has(patient.id.toLowerCase()));
	const own = theirs.filter((record) => owners(record).size === 1);
	if (nameless > 0)
		subject.withhold(`${nameless} left out, because the API does not say whose they are.`);
	if (own.length < theirs.length)
		subject.withhold(
			`${theirs.length - own.length} left out, because they name other patients too.`,
		);
	return own;
}

function filtered(endpoint: ListEndpoint<Owned>): Kind['read'] {
	return async (subject) =>
		await readOwn(subject, [{ endpoint, query: { patient_id: subject.patient.id } }]);
}

function underPatient(endpoint: ListEndpoint<object>): Kind['read'] {
	return async ({ api, patient }) =>
		await readLists(api, [{ endpoint, ids: { patient_id: patient.id } }]);
}

async function readBookings(subject: Subject): Promise<object[]> {
	const endpoint = API.bookings.list;
	const { patient } = subject;
	const queries = [
		...startWindows(...visitSpan(patient), endpoint.windowDaysForPatient),
		...RECALL_STATUSES.map((status) => ({ status })),
	];
	return await readOwn(
		subject,
		queries.map((query) => ({ endpoint, query: { ...query, patient_id: patient.id } })),
	);
}

/** One that was never converted is theirs only by name and date of birth, since families share an email. */
async function readLeads(subject: Subject): Promise<object[]> {
	const { api, patient } = subject;
	return (await listOnce(api, API.leads.list)).filter((lead) => {
		if (lead.patient_id) return lead.patient_id.toLowerCase() === patient.id.toLowerCase();
		const { verdict, agrees } = judgePatient(detailsInRecord(lead), patient);
		if (verdict === 'same' && isParticular(agrees) && agrees.includes('dateOfBirth')) return true;
		if (verdict !== 'different')
			subject.withhold(
				`One that may be this patient's or someone else's is left out (${lead.id}).`,
			);
		return false;
	});
}

async function readMemberships({ api, patient }: Subject): Promise<object[]> {
	const memberships: object[] = [];
	for (const list of await listOnce(api, API.lists.list)) {
		const request = { endpoint: API.listMembers.list, ids: { list_id: list.id } };
		const entries = await readLists(
			api,
			[request],
			Infinity,
			(member) => memberPatientId(member) === patient.id.toLowerCase(),
		);
		memberships.push(...entries.map((entry) => ({ ...entry, name: nameOf(list) })));
	}
	return memberships;
}

export const KINDS: Kind[] = [
	{
		key: 'patient',
		title: 'Details',
		read: async ({ patient }) => await Promise.resolve([patient]),
	},
	{ key: 'connections', title: 'Registrations', read: underPatient(API.connections.list) },
	{ key: 'bookings', title: 'Visits and recalls', read: readBookings },
	{ key: 'notes', title: 'Notes', read: filtered(API.notes.list), get: API.notes.get },
	{ key: 'letters', title: 'Letters', read: filtered(API.letters.list), get: API.letters.get },
	{
		key: 'test_results',
		title: 'Test results',
		read: filtered(API.testResults.list),
		get: API.testResults.get,
	},
	{
		key: 'form_responses',
		title: 'Forms',
		read: filtered(API.formResponses.list),
		get: API.formResponses.get,
	},
	{ key: 'transmissions', title: 'Messages', read: filtered(API.transmissions.list) },
	{ key: 'leads', title: 'Enquiries and referrals', read: readLeads, get: API.leads.get },
	{ key: 'payors', title: 'Payors', read: underPatient(API.payors.list) },
	{ key: 'invoices', title: 'Invoices', read: filtered(API.invoices.list) },
	{ key: 'payments', title: 'Payments', read: filtered(API.payments.list) },
	{ key: 'tasks', title: 'Tasks for staff', read: filtered(API.tasks.list) },
	{ key: 'lists', title: 'Lists', read: readMemberships },
];
