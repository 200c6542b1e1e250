import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { formCompleted, formOverdue } from './events';

const trigger = assembleTrigger(formCompleted, formOverdue);

export class PracticeFormsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Forms Trigger',
		name: 'practiceFormsTrigger',
		icon: { light: 'file:../../icons/forms.svg', dark: 'file:../../icons/forms.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Forms and their answers. Triggers when one is completed or overdue.',
		defaults: { name: 'Practice Forms Trigger' },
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
						name: 'Form Completed',
						value: 'formCompleted',
						description: 'A patient completed a form',
					},
					{
						name: 'Form Overdue',
						value: 'formOverdue',
						description: 'A form was not completed by its due time',
					},
				],
				default: 'formCompleted',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
