import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { invoiceCreated, invoiceStatusChanged, invoiceUpdated } from './invoiceEvents';
import { paymentReceived, paymentRefunded } from './paymentEvents';

const trigger = assembleTrigger(
	invoiceCreated,
	invoiceStatusChanged,
	invoiceUpdated,
	paymentReceived,
	paymentRefunded,
);

export class PracticeBillingTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Billing Trigger',
		name: 'practiceBillingTrigger',
		icon: { light: 'file:../../icons/billing.svg', dark: 'file:../../icons/billing.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Invoices, payments and payors. Triggers on an invoice, a payment or a refund.',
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
						name: 'Invoice Created',
						value: 'invoiceCreated',
						description: 'An invoice was added',
					},
					{
						name: 'Invoice Status Changed',
						value: 'invoiceStatusChanged',
						description: 'An invoice has another status than at the last look, such as Overdue',
					},
					{
						name: 'Invoice Updated',
						value: 'invoiceUpdated',
						description: 'An invoice differs from the last look',
					},
					{
						name: 'Payment Received',
						value: 'paymentReceived',
						description: 'A payment was recorded as paid',
					},
					{
						name: 'Payment Refunded',
						value: 'paymentRefunded',
						description: 'A refund of a payment succeeded',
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
