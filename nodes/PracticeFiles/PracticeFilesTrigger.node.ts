import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { importBatchFinished } from './events';

const trigger = assembleTrigger(importBatchFinished);

export class PracticeFilesTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Files Trigger',
		name: 'practiceFilesTrigger',
		icon: { light: 'file:../../icons/files.svg', dark: 'file:../../icons/files.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description:
			'Practice figures, reports and file imports. Triggers when an import has finished.',
		defaults: { name: 'Practice Files Trigger' },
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
						name: 'Import Batch Finished',
						value: 'importBatchFinished',
						description: 'Every file of a batch has been imported or has failed',
					},
				],
				default: 'importBatchFinished',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
