import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { letterCreated, noteCreated, testResultCreated } from './events';

const trigger = assembleTrigger(letterCreated, noteCreated, testResultCreated);

export class PracticeRecordsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Records Trigger',
		name: 'practiceRecordsTrigger',
		icon: { light: 'file:../../icons/records.svg', dark: 'file:../../icons/records.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Test results, letters and notes. Triggers when one is added.',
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
						name: 'Letter Created',
						value: 'letterCreated',
						description: 'A letter was added',
					},
					{
						name: 'Note Created',
						value: 'noteCreated',
						description: 'A note was added',
					},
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
