import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/polling/assemble';
import type { PollResult } from '../shared/polling/poll';
import { invoiceStatusChanged, paymentReceived } from './events';

const trigger = assembleTrigger(invoiceStatusChanged, paymentReceived);

export class PracticeBillingTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Billing Trigger',
		name: 'practiceBillingTrigger',
		icon: { light: 'file:../../icons/billing.svg', dark: 'file:../../icons/billing.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: '={{$parameter["event"]}}',
		description: 'Invoices, payments and payors. Triggers on an invoice status or a payment.',
		defaults: { name: 'Practice Billing Trigger' },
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
						name: 'Invoice Status Changed',
						value: 'invoiceStatusChanged',
						description: 'An invoice has another status than at the last look, such as Overdue',
					},
					{
						name: 'Payment Received',
						value: 'paymentReceived',
						description: 'A payment was recorded as paid',
					},
				],
				default: 'invoiceStatusChanged',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
