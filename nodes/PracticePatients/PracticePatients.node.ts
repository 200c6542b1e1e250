import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { connection } from './connection';
import { list } from './list';
import { listMember } from './listMember';
import { patient } from './patient';

const group = assemble(connection, list, listMember, patient);

export class PracticePatients implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Patients',
		name: 'practicePatients',
		icon: { light: 'file:../../icons/patients.svg', dark: 'file:../../icons/patients.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: 'Find, create and update patients, their GP connections and patient lists',
		defaults: { name: 'Practice Patients' },
		usableAsTool: true,
		inputs: [NodeConnectionTypes.Main],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: 'practicePlatformOAuth2Api', required: true }],
		...group.routing,
		properties: [
			{
				displayName: 'Resource',
				name: 'resource',
				type: 'options',
				noDataExpression: true,
				options: [
					{ name: 'Connection', value: 'connection' },
					{ name: 'List', value: 'list' },
					{ name: 'List Member', value: 'listMember' },
					{ name: 'Patient', value: 'patient' },
				],
				default: 'patient',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
