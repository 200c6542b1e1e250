import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/polling/assemble';
import type { PollResult } from '../shared/polling/poll';
import { leadCreated, leadStageChanged } from './events';

const trigger = assembleTrigger(leadCreated, leadStageChanged);

export class PracticeLeadsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Leads Trigger',
		name: 'practiceLeadsTrigger',
		icon: { light: 'file:../../icons/leads.svg', dark: 'file:../../icons/leads.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: '={{$parameter["event"]}}',
		description: 'Enquiries and referrals. Triggers when one is created or changes stage.',
		defaults: { name: 'Practice Leads Trigger' },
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
						name: 'Lead Created',
						value: 'leadCreated',
						description: 'A new inquiry or referral was added',
					},
					{
						name: 'Lead Stage Changed',
						value: 'leadStageChanged',
						description: 'A lead is in another stage than at the last look',
					},
				],
				default: 'leadCreated',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
