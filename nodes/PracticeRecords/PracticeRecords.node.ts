import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { letter } from './letter';
import { note } from './note';
import { testResult } from './testResult';
import { transmission } from './transmission';

const group = assemble(letter, note, testResult, transmission);

export class PracticeRecords implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Records',
		name: 'practiceRecords',
		icon: { light: 'file:../../icons/records.svg', dark: 'file:../../icons/records.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: 'File and download letters, test results and notes',
		defaults: { name: 'Practice Records' },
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
					{ name: 'Letter', value: 'letter' },
					{ name: 'Note', value: 'note' },
					{ name: 'Test Result', value: 'testResult' },
					{ name: 'Transmission', value: 'transmission' },
				],
				default: 'testResult',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
