import type { IDataObject } from 'n8n-workflow';

import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import {
	additionalFields,
	listOptions,
	paging,
	simplify,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { clearable, field, fields, required } from '../shared/fields/field';
import { clinicianId, patientId, payorId, pickedFrom } from '../shared/fields/locators';
import { present } from '../shared/jobs/call';
import { patientsOwn } from '../shared/lookup/patientsOwn';
import { entry, picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import { nameOf } from '../shared/model/people';
import type { Connection } from '../shared/model/records/people';
import { pick } from '../shared/model/shape';
import { connectionClinicians } from './connectionClinicians';
import { gpPractices } from './gpPractices';

function simplifyConnection(record: Connection): IDataObject {
	const { patient, organization } = record;
	return {
		id: record.id,
		patient_id: patient?.id ?? null,
		patient_name: nameOf(patient),
		...pick(record, 'organization_id'),
		organization_name: nameOf(organization),
		organization_type: organization?.organization_type ?? null,
		organization_address: organization?.formatted_address ?? null,
		...pick(
			record,
			'is_active',
			'gp_status',
			'clinician_id',
			'payor_id',
			'created_at',
			'updated_at',
		),
	};
}

const connections = picker(
	'searchConnections',
	patientsOwn(API.connections.list, (connection) =>
		entry(connection, nameOf(connection.organization)),
	),
);

const connectionId = field({
	displayName: 'Connection',
	name: 'connectionId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	typeOptions: { loadOptionsDependsOn: ['patientId.value'] },
	...pickedFrom(connections),
});

const organizationId = field({
	displayName: 'Organization',
	name: 'organizationId',
	type: 'resourceLocator',
	required: true,
	default: { mode: 'list', value: '' },
	description: 'The list holds GP practices. Give any other organization by its ID.',
	...pickedFrom(gpPractices, {
		hint: 'Search by name or postcode',
		searchFilterRequired: true,
	}),
});

const connectionFields = fields(
	clearable({
		...clinicianId,
		description: 'A clinician of the connected organization',
		...pickedFrom(connectionClinicians),
	}),
	payorId,
	{
		displayName: 'Active',
		name: 'isActive',
		type: 'boolean',
		default: true,
		description: 'Whether the registration is active',
	},
	{
		displayName: 'GP Status',
		name: 'gpStatus',
		type: 'options',
		options: [
			{ name: 'Has a GP', value: 'has_gp' },
			{ name: 'No GP Recorded', value: 'none_or_omitted' },
			{ name: 'No GP Required', value: 'no_gp_required' },
		],
		default: 'has_gp',
		wire: { clearable: true },
	},
);

export const connection = resource('connection', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Connect a patient to an organization',
			description:
				'Register a patient with a GP practice or another organization. Needs the IDs of both.',
			routing: write({
				endpoint: API.connections.create,
				fields: [
					required(patientId),
					organizationId,
					additionalFields(...connectionFields),
					simplify,
					writeOptions(),
				],
				simplify: simplifyConnection,
				finish: (call, { body, status }) => ({
					json: { ...present(call, body).json, was_created: status === 201 },
				}),
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a connection',
			description:
				'Read one registration of a patient with an organization. Needs the IDs of the patient and the connection.',
			routing: getOne({
				endpoint: API.connections.get,
				fields: [required(patientId), connectionId, simplify],
				simplify: simplifyConnection,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many connections',
			description:
				"List many organizations that a patient is registered with, to find their GP. Needs the patient's ID.",
			routing: getMany({
				endpoint: API.connections.list,
				fields: [required(patientId), ...paging, simplify, listOptions],
				simplify: simplifyConnection,
			}),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a connection',
			description:
				"Change a patient's clinician, payor or GP status at your own practice. Needs the IDs of the patient and the connection.",
			routing: write({
				endpoint: API.connections.update,
				fields: [
					required(patientId),
					connectionId,
					updateFields(...connectionFields),
					simplify,
					writeOptions(),
				],
				simplify: simplifyConnection,
			}),
		},
	],
	default: 'getAll',
});
