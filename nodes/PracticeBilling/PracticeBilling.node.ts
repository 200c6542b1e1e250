import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { alternativePayor } from './alternativePayor';
import { insuranceCompany } from './insuranceCompany';
import { invoice } from './invoice';
import { payment } from './payment';
import { payor } from './payor';

const group = assemble(alternativePayor, insuranceCompany, invoice, payment, payor);

export class PracticeBilling implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Billing',
		name: 'practiceBilling',
		icon: { light: 'file:../../icons/billing.svg', dark: 'file:../../icons/billing.dark.svg' },
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: 'Read invoices and payments, and manage who pays for a patient',
		defaults: { name: 'Practice Billing' },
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
				options: [
					{ name: 'Alternative Payor', value: 'alternativePayor' },
					{ name: 'Insurance Company', value: 'insuranceCompany' },
					{ name: 'Invoice', value: 'invoice' },
					{ name: 'Payment', value: 'payment' },
					{ name: 'Payor', value: 'payor' },
				],
				default: 'invoice',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
