import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { leadConverted, leadCreated, leadStageChanged, leadUpdated } from './events';

const trigger = assembleTrigger(leadConverted, leadCreated, leadStageChanged, leadUpdated);

export class PracticeLeadsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Leads Trigger',
		name: 'practiceLeadsTrigger',
		icon: { light: 'file:../../icons/leads.svg', dark: 'file:../../icons/leads.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Enquiries and referrals. Triggers when one is added, moved or converted.',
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
						name: 'Lead Converted',
						value: 'leadConverted',
						description: 'A lead became a patient',
					},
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
					{
						name: 'Lead Updated',
						value: 'leadUpdated',
						description: "A lead's details differ from the last look",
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
