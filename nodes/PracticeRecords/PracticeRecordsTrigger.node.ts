import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/polling/assemble';
import type { PollResult } from '../shared/polling/poll';
import { testResultCreated } from './events';

const trigger = assembleTrigger(testResultCreated);

export class PracticeRecordsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Records Trigger',
		name: 'practiceRecordsTrigger',
		icon: { light: 'file:../../icons/records.svg', dark: 'file:../../icons/records.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: '={{$parameter["event"]}}',
		description: 'Letters, test results and notes. Triggers on a new test result.',
		defaults: { name: 'Practice Records Trigger' },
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
						name: 'Test Result Created',
						value: 'testResultCreated',
						description: 'A new test result was added',
					},
				],
				default: 'testResultCreated',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
