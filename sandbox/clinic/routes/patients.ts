import { badField, notFound } from '../errors';
import { having, listRoute, readRoutes } from '../http/lists';
import { created, noContent, ok, route, target, type Call } from '../http/route';
import * as is from '../http/rules';
import * as people from '../practice/people';
import type { Practice } from '../practice/practice';
import { equalTo, type Index } from '../store/indexedRows';
import type { Connection, ListMember, Patient } from '../store/rows';
import { plain } from '../views/common';
import { connectionView, listMemberView, patientView } from '../views/people';
import { FULL_NAME, optionalChoice, optionalId, PERSON } from './fields';

const PATIENT = {
	...PERSON,
	sex: optionalChoice(['female', 'male', 'other']),
	nhs_number: is.nullable(is.matching(/^\d{10}$/, '10 digits')),
};

const SEARCH = {
	email: is.text,
	phone_number: is.matching(/^\+[1-9]\d{5,14}$/, 'in E.164 form'),
	date_of_birth: is.date,
	last_name: is.text,
	first_name: is.text,
};

const FILTERS = { ...SEARCH, 'ids[]': is.repeated(is.uuid, 25) };

/** The most selective comes first, since the first one given finds the candidates. */
const SEARCH_INDEXES: [keyof typeof SEARCH, Index<Patient>][] = [
	['email', ({ email }) => email?.toLowerCase() ?? null],
	['phone_number', people.preferredNumber],
	['date_of_birth', ({ date_of_birth }) => date_of_birth],
	['last_name', ({ last_name }) => last_name?.toLowerCase() ?? null],
	['first_name', ({ first_name }) => first_name?.toLowerCase() ?? null],
];

const patientRoutes = [
	...readRoutes('/v1/patients', 'patients.read', {
		table: 'patients',
		view: patientView,
		filters: FILTERS,
		select: ({ 'ids[]': ids, ...search }) => {
			const terms = SEARCH_INDEXES.flatMap(([name, index]) => {
				const value = search[name]?.toLowerCase();
				return value ? [{ index, value }] : [];
			});
			return {
				...(terms[0] && equalTo(terms[0].index, terms[0].value)),
				where: (patient) =>
					(!ids || ids.includes(patient.id)) &&
					terms.every(({ index, value }) => index(patient) === value),
			};
		},
	}),
	route(
		'POST /v1/patients',
		'patients.create',
		{ body: is.object(FULL_NAME, PATIENT) },
		({ practice, body }) => {
			const found = people.findPatient(practice, body);
			if (found) return ok(patientView(found, practice));
			const patient = people.createPatient(practice, { ...body, creation_source: 'api' });
			return created(patientView(patient, practice));
		},
	),
	route(
		'PATCH /v1/patients/:id',
		'patients.update',
		{ body: is.object({}, PATIENT) },
		({ practice, params, body }) =>
			ok(patientView(practice.data.patients.update(params.id, body), practice)),
	),
];

const CONNECTIONS = '/v1/patients/:patient_id/connections';
const CONNECTION = {
	clinician_id: optionalId,
	gp_status: optionalChoice(['none_or_omitted', 'has_gp', 'no_gp_required']),
	is_active: is.boolean,
	payor_id: is.uuid,
};

function unlockedConnection(call: Pick<Call, 'practice' | 'params'>): Connection {
	const connection = target(call, 'connections');
	if (connection.is_locked) throw notFound(`No such patient connection: ${connection.id}`, 'id');
	return connection;
}

function checkConnection(practice: Practice, fields: Partial<Connection>): void {
	people.checkPayorOf(practice, fields.patient_id ?? null, fields.payor_id);
	if (fields.clinician_id && fields.organization_id !== practice.ids.organizations.practice) {
		throw badField('clinician_id', 'does not belong to that organization');
	}
}

const connectionRoutes = [
	listRoute(CONNECTIONS, 'patient_connections.read', {
		table: 'connections',
		view: connectionView,
		select: (_, { params }) =>
			having<Connection>({ patient_id: params.patient_id, is_locked: 'false' }),
	}),
	route(`GET ${CONNECTIONS}/:id`, 'patient_connections.read', {}, (call) =>
		ok(connectionView(unlockedConnection(call), call.practice)),
	),
	route(
		`POST ${CONNECTIONS}`,
		'patient_connections.create',
		{ body: is.object({ organization_id: is.uuid }, CONNECTION) },
		({ practice, params: { patient_id }, body }) => {
			const { connections } = practice.data;
			const fields = { ...body, patient_id };
			checkConnection(practice, fields);
			const existing = connections
				.where('patient_id', patient_id)
				.find(({ organization_id }) => organization_id === body.organization_id);
			return existing
				? ok(connectionView(connections.update(existing.id, { is_locked: false }), practice))
				: created(connectionView(people.createConnection(practice, fields), practice));
		},
	),
	route(
		`PATCH ${CONNECTIONS}/:id`,
		'patient_connections.update',
		{ body: is.object({}, CONNECTION) },
		(call) => {
			const { practice, body } = call;
			const connection = unlockedConnection(call);
			if (connection.organization_id !== practice.ids.organizations.practice) {
				throw notFound("Only this organization's own connection can be updated", 'id');
			}
			checkConnection(practice, { ...connection, ...body });
			return ok(connectionView(practice.data.connections.update(connection.id, body), practice));
		},
	),
];

const listView = plain('list');
const LIST = { name: is.text };

const listRoutes = [
	...readRoutes('/v1/lists', 'lists.read', { table: 'lists', view: listView }),
	route('POST /v1/lists', 'lists.create', { body: is.object(LIST, {}) }, ({ practice, body }) =>
		created(listView(practice.data.lists.insert(body), practice)),
	),
	route(
		'PATCH /v1/lists/:id',
		'lists.update',
		{ body: is.object({}, LIST) },
		({ practice, params, body }) =>
			ok(listView(practice.data.lists.update(params.id, body), practice)),
	),
	route('DELETE /v1/lists/:id', 'lists.delete', {}, (call) => {
		const { lists, listMembers } = call.practice.data;
		const { id } = target(call, 'lists');
		for (const member of listMembers.where('list_id', id)) listMembers.remove(member.id);
		lists.remove(id);
		return noContent();
	}),
	listRoute('/v1/lists/:list_id/members', 'list_members.read', {
		table: 'listMembers',
		view: listMemberView,
		select: (_, { params }) => having<ListMember>({ list_id: params.list_id }),
	}),
	route(
		'POST /v1/lists/:list_id/members',
		'list_members.create',
		{ body: is.object({ patient_id: is.uuid }, {}) },
		({ practice, params: { list_id }, body: { patient_id } }) => {
			const { listMembers } = practice.data;
			const existing = listMembers
				.where('patient_id', patient_id)
				.find((member) => member.list_id === list_id);
			return existing
				? ok(listMemberView(existing, practice))
				: created(listMemberView(listMembers.insert({ list_id, patient_id }), practice));
		},
	),
	route('DELETE /v1/lists/:list_id/members/:id', 'list_members.delete', {}, (call) => {
		call.practice.data.listMembers.remove(target(call, 'listMembers').id);
		return noContent();
	}),
];

export const patientsRoutes = [...patientRoutes, ...connectionRoutes, ...listRoutes];
