import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { form } from './form';
import { formResponse } from './formResponse';

const group = assemble(form, formResponse);

export class PracticeForms implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Forms',
		name: 'practiceForms',
		icon: { light: 'file:../../icons/forms.svg', dark: 'file:../../icons/forms.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: 'Send forms to patients and read their answers',
		defaults: { name: 'Practice Forms' },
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
					{ name: 'Form', value: 'form' },
					{ name: 'Form Response', value: 'formResponse' },
				],
				default: 'formResponse',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
