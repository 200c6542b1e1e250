import type { IDataObject } from 'n8n-workflow';

import { recordOf } from '../shared/api/json';
import {
	additionalFields,
	listOptions,
	paging,
	simplify,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { nameOf } from '../shared/fields/contact';
import type { Field } from '../shared/fields/field';
import { clearable, forOperations, required } from '../shared/fields/field';
import { clinicianId, patientId, payorId, pickerModes } from '../shared/fields/locators';
import { pick } from '../shared/routing/call';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create, update } from '../shared/routing/writes';

function simplifyConnection(record: IDataObject): IDataObject {
	const [patient, organization] = [recordOf(record.patient), recordOf(record.organization)];
	return {
		id: record.id,
		patient_id: patient.id ?? null,
		patient_name: nameOf(patient),
		...pick(record, 'organization_id'),
		organization_name: nameOf(organization),
		organization_type: organization.organization_type ?? null,
		organization_address: organization.formatted_address ?? null,
		...pick(record, 'is_active', 'gp_status', 'clinician_id', 'payor_id'),
	};
}

const connections = {
	path: '/v1/patients/:patient_id/connections',
	grade: 'specified',
	simplify: simplifyConnection,
} as const;
const oneConnection = { ...connections, path: `${connections.path}/:connection_id` };

const connectionFields: Field[] = [
	clearable({ ...clinicianId, description: 'A clinician of the connected organization' }),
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
];

export const connection: Resource = {
	name: 'connection',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Connect a patient to an organization',
				description: 'Register a patient with a GP practice or another organization',
				routing: create({ ...connections, scope: 'patient_connections.create' }),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a connection',
				description: "Look up one of a patient's connections",
				routing: getOne({ ...oneConnection, scope: 'patient_connections.read' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many connections',
				description: "List many of a patient's connections to organizations",
				routing: getMany({ ...connections, scope: 'patient_connections.read' }),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a connection',
				description: "Change a patient's registration with your own practice",
				routing: update({ ...oneConnection, grade: 'inferred' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		required(patientId),
		...forOperations(['get', 'update'], {
			displayName: 'Connection',
			name: 'connectionId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			typeOptions: { loadOptionsDependsOn: ['patientId.value'] },
			modes: pickerModes('searchConnections'),
		}),
		...forOperations(
			['create'],
			{
				displayName: 'Organization',
				name: 'organizationId',
				type: 'resourceLocator',
				required: true,
				default: { mode: 'list', value: '' },
				description: 'The list holds GP practices. Give any other organization by its ID.',
				modes: pickerModes('searchGpPractices', {
					hint: 'Search by name or postcode',
					searchFilterRequired: true,
				}),
			},
			additionalFields(...connectionFields),
		),
		...forOperations(['update'], updateFields(...connectionFields)),
		...forOperations(['getAll'], ...paging),
		simplify,
		...forOperations(['getAll'], listOptions),
		...forOperations(['create', 'update'], writeOptions()),
	],
};
