import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { taskCompleted } from './events';

const trigger = assembleTrigger(taskCompleted);

export class PracticeTasksTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Tasks Trigger',
		name: 'practiceTasksTrigger',
		icon: { light: 'file:../../icons/tasks.svg', dark: 'file:../../icons/tasks.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Tasks for staff. Triggers when one is completed.',
		defaults: { name: 'Practice Tasks Trigger' },
		polling: true,
		inputs: [],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: 'practicePlatformOAuth2Api', required: true }],
		properties: [
			{
				displayName: 'Event',
				name: 'event',
				type: 'options',
				noDataExpression: true,
				options: [
					{
						name: 'Task Completed',
						value: 'taskCompleted',
						description: 'A member of staff marked a task as done',
					},
				],
				default: 'taskCompleted',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
