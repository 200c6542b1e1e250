import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { task } from './task';

const group = assemble(task);

export class PracticeTasks implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Tasks',
		name: 'practiceTasks',
		icon: { light: 'file:../../icons/tasks.svg', dark: 'file:../../icons/tasks.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: "Create and list tasks for the practice's staff",
		defaults: { name: 'Practice Tasks' },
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
				options: [{ name: 'Task', value: 'task' }],
				default: 'task',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
