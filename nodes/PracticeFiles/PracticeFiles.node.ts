import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { file } from './file';
import { importBatch } from './importBatch';
import { report } from './report';

const group = assemble(file, importBatch, report);

export class PracticeFiles implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Files',
		name: 'practiceFiles',
		icon: { light: 'file:../../icons/files.svg', dark: 'file:../../icons/files.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: "Get the practice's figures, create and download reports, and follow file imports",
		defaults: { name: 'Practice Files' },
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
					{ name: 'File', value: 'file' },
					{ name: 'Import Batch', value: 'importBatch' },
					{ name: 'Report', value: 'report' },
				],
				default: 'report',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
