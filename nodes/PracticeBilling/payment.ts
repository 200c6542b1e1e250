import type { IDataObject } from 'n8n-workflow';

import { checkNotBefore } from '../shared/actions/checks';
import { getMany } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { filters, listOptions, paging, simplify } from '../shared/fields/common';
import { patientId } from '../shared/fields/locators';
import { rangeEnd, rangeStart } from '../shared/fields/ranges';
import { API } from '../shared/model/api';
import { refundsMade } from '../shared/model/payments';
import type { Payment } from '../shared/model/records/billing';
import { pick } from '../shared/model/shape';
import { londonTime } from '../shared/values/dates';
import { includedPatient, includePatient, withPatientsIfAsked } from './includePatient';
import { amounts } from './money';

export function refundedAmount(payment: Payment): number {
	return refundsMade(payment).reduce((sum, { amount }) => sum + (amount ?? 0), 0);
}

export function simplifyPayment(record: Payment): IDataObject {
	return {
		...pick(record, 'id', 'status', 'patient_id', 'invoice_id', 'currency'),
		...amounts(record, 'amount'),
		...amounts({ refunded_amount: refundedAmount(record) }, 'refunded_amount'),
		...pick(record, 'payor_type', 'payment_method_type', 'paid_at'),
		paid_at_london: londonTime(record.paid_at),
		...pick(record, 'created_at', 'updated_at'),
		...includedPatient(record),
	};
}

const paymentFilters = filters(
	patientId,
	{
		displayName: 'Paid From',
		name: 'paidAtFrom',
		type: 'dateTime',
		default: '',
		description: 'In London time',
		wire: { expand: rangeStart('paid_at_from', 'paidAtTo') },
	},
	{
		displayName: 'Paid To',
		name: 'paidAtTo',
		type: 'dateTime',
		default: '',
		description: 'A day with no time includes that whole day',
		wire: { expand: rangeEnd('paid_at_to', 'paidAtFrom') },
	},
);

export const payment = resource('payment', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many payments',
			description:
				'List many payments with their refunds, to see what has been paid. Filter by patient or date.',
			routing: getMany({
				endpoint: API.payments.list,
				fields: [...paging, paymentFilters, includePatient, simplify, listOptions],
				complete: withPatientsIfAsked,
				check: (query) =>
					checkNotBefore(query, ['paid_at_from', 'Paid From'], ['paid_at_to', 'Paid To']),
				simplify: simplifyPayment,
			}),
		},
	],
	default: 'getAll',
});
