import type { IDataObject } from 'n8n-workflow';

import { filters, listOptions, paging, simplify } from '../shared/fields/common';
import { bookingId, patientId } from '../shared/fields/locators';
import { pick } from '../shared/routing/call';
import type { Resource } from '../shared/routing/operation';
import { getMany } from '../shared/routing/reads';
import { amounts } from './money';

export function simplifyInvoice(record: IDataObject): IDataObject {
	return {
		...pick(
			record,
			'id',
			'invoice_number',
			'title',
			'status',
			'patient_id',
			'supply_date',
			'currency',
		),
		...amounts(record, 'total', 'total_paid', 'total_outstanding'),
	};
}

export const invoice: Resource = {
	name: 'invoice',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many invoices',
				description: 'Retrieve many invoices',
				routing: getMany({
					path: '/v1/invoices',
					scope: 'invoices.read',
					grade: 'reported',
					simplify: simplifyInvoice,
				}),
			},
		],
		default: 'getAll',
	},
	fields: [...paging, filters(bookingId, patientId), simplify, listOptions],
};
