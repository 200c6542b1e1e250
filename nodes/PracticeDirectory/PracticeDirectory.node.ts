import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { clinician } from './clinician';
import { location } from './location';
import { organization } from './organization';
import { service } from './service';
import { setup } from './setup';
import { staffMember } from './staffMember';
import { token } from './token';

const group = assemble(clinician, location, organization, service, setup, staffMember, token);

export class PracticeDirectory implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Directory',
		name: 'practiceDirectory',
		icon: { light: 'file:../../icons/directory.svg', dark: 'file:../../icons/directory.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description:
			'Look up clinicians, staff, services, locations and other organizations, or check the setup',
		defaults: { name: 'Practice Directory' },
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
					{ name: 'Clinician', value: 'clinician' },
					{ name: 'Location', value: 'location' },
					{ name: 'Organization', value: 'organization' },
					{ name: 'Service', value: 'service' },
					{ name: 'Setup', value: 'setup' },
					{ name: 'Staff Member', value: 'staffMember' },
					{ name: 'Token', value: 'token' },
				],
				default: 'clinician',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
