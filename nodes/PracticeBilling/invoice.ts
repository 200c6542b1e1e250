import type { IDataObject } from 'n8n-workflow';

import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { filters, listOptions, paging, simplify } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { bookingId, byIdOnly, patientId } from '../shared/fields/locators';
import { API } from '../shared/model/api';
import type { Invoice } from '../shared/model/records/billing';
import { pick } from '../shared/model/shape';
import { includedPatient, includePatient, withPatientsIfAsked } from './includePatient';
import { invoiceStatuses } from './invoiceStatuses';
import { amounts } from './money';

export function simplifyInvoice(record: Invoice): IDataObject {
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
		...pick(record, 'payor_type', 'booking_ids', 'clinician_id', 'payment_url'),
		...pick(record, 'created_at', 'updated_at'),
		...includedPatient(record),
	};
}

const invoiceId = field({
	displayName: 'Invoice',
	name: 'invoiceId',
	type: 'resourceLocator',
	default: { mode: 'id', value: '' },
	required: true,
	description: "The 'ID' that Get Many, a payment or a trigger gives, not the invoice number",
	...byIdOnly,
});

const invoiceFilters = filters(bookingId, patientId, {
	displayName: 'Status',
	name: 'statuses',
	type: 'multiOptions',
	options: invoiceStatuses,
	default: [],
	description:
		'Only invoices with one of these. The API cannot search by status, so every 100 invoices looked through take a request.',
	wire: { local: true, neverBlank: true },
});

export const invoice = resource('invoice', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get an invoice',
			description:
				'Read one invoice by its ID, to see its status, what is owed and its payment link',
			routing: getOne({
				endpoint: API.invoices.get,
				fields: [invoiceId, includePatient, simplify],
				complete: withPatientsIfAsked,
				simplify: simplifyInvoice,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many invoices',
			description:
				'List many invoices, to see what is owed and get its payment link. Filter by patient, booking or status.',
			routing: getMany({
				endpoint: API.invoices.list,
				fields: [...paging, invoiceFilters, includePatient, simplify, listOptions],
				matches: ({ status }, _, { statuses }) => statuses?.includes(status ?? '') ?? true,
				complete: withPatientsIfAsked,
				simplify: simplifyInvoice,
			}),
		},
	],
	default: 'getAll',
});
