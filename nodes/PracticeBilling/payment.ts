import type { IDataObject } from 'n8n-workflow';

import { filters, listOptions, paging, simplify } from '../shared/fields/common';
import { patientId } from '../shared/fields/locators';
import { pick } from '../shared/routing/call';
import { checkNotBefore } from '../shared/routing/checks';
import type { Resource } from '../shared/routing/operation';
import { getMany } from '../shared/routing/reads';
import { londonTime, parseRangeEnd, parseRangeStart } from '../shared/values/dates';
import { amounts } from './money';

export function simplifyPayment(record: IDataObject): IDataObject {
	return {
		...pick(record, 'id', 'status', 'patient_id', 'invoice_id', 'currency'),
		...amounts(record, 'amount'),
		...pick(record, 'payment_method_type', 'paid_at'),
		paid_at_london: londonTime(record.paid_at),
	};
}

export const payment: Resource = {
	name: 'payment',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many payments',
				description: 'Retrieve many payments',
				routing: getMany({
					path: '/v1/payments',
					scope: 'payments.read',
					grade: 'reported',
					check: (query) =>
						checkNotBefore(query, ['paid_at_from', 'Paid From'], ['paid_at_to', 'Paid To']),
					simplify: simplifyPayment,
				}),
			},
		],
		default: 'getAll',
	},
	fields: [
		...paging,
		filters(
			patientId,
			{
				displayName: 'Paid From',
				name: 'paidAtFrom',
				type: 'dateTime',
				default: '',
				description: 'In London time',
				wire: { parse: parseRangeStart },
			},
			{
				displayName: 'Paid To',
				name: 'paidAtTo',
				type: 'dateTime',
				default: '',
				description: 'A day with no time includes that whole day',
				wire: { parse: parseRangeEnd },
			},
		),
		simplify,
		listOptions,
	],
};
