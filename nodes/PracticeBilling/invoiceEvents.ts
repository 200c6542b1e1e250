import type { Sender } from '../shared/api/client';
import { readPage } from '../shared/api/pages';
import { DAY_MS } from '../shared/api/windows';
import { simplify } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { API } from '../shared/model/api';
import type { Invoice } from '../shared/model/records/billing';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { sweep } from '../shared/triggers/sources/sweep';
import { includeNew, isWanted, startFrom, triggerOptions } from '../shared/triggers/fields';
import { changes } from '../shared/triggers/rules/changes';
import { created } from '../shared/triggers/rules/happens';
import { updated } from '../shared/triggers/rules/updates';
import { timestamp } from '../shared/values/dates';
import { includePatient, patientsIfAsked } from './includePatient';
import { simplifyInvoice } from './invoice';
import { invoiceStatuses } from './invoiceStatuses';

const request = { endpoint: API.invoices.list };

/** An invoice that was paid a month or two ago is a little older than most that are still open. */
async function landmark(api: Sender, now: number): Promise<string | undefined> {
	const query = {
		paid_at_from: timestamp(now - 60 * DAY_MS),
		paid_at_to: timestamp(now - 30 * DAY_MS),
	};
	const { records } = await readPage(api, { endpoint: API.payments.list, query });
	return records.find(({ invoice_id }) => invoice_id)?.invoice_id ?? undefined;
}

const changingInvoices = sweep({ request, landmark, recentPages: 10 });

const comparisonNotice = field({
	displayName:
		'Changes can only be found by comparing. The first reading takes a minute for every 3,000 invoices, or more beside other triggers, and a change before it gets to a record is lost. Later readings take as long, and several changes between two count as one. Where invoices are listed in order of creation, the newest 1,000 are read every 7 minutes.',
	name: 'delayNotice',
	type: 'notice',
	default: '',
});

export const invoiceCreated = triggerEvent({
	name: 'invoiceCreated',
	fields: [
		{
			displayName:
				'The API cannot list only new invoices. Polling each minute, expect a delay of up to 3 minutes where it lists them in order of creation, and otherwise a minute for every 3,000 invoices, or more beside other triggers. The first reading takes that long too.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		triggerOptions(startFrom, includePatient),
	],
	subscribe: (settings): Subscription<Invoice> => ({
		source: sweep({ request, landmark }),
		rule: created(),
		simplify: simplifyInvoice,
		lookUp: patientsIfAsked(settings),
	}),
});

const FIRST_STATUSES = ['draft', 'no_payment_required', 'unpaid'];

export const invoiceStatusChanged = triggerEvent({
	name: 'invoiceStatusChanged',
	fields: [
		{
			displayName: 'New Status',
			name: 'statuses',
			type: 'multiOptions',
			options: invoiceStatuses,
			default: [],
			description: 'Fire when the status becomes one of these. With none chosen, any change fires.',
		},
		comparisonNotice,
		simplify,
		triggerOptions(includeNew, includePatient),
	],
	subscribe: (settings): Subscription<Invoice> => ({
		source: changingInvoices,
		rule: changes({
			valueOf: ({ status }) => status || undefined,
			firesFor: (status) => isWanted(status, settings.statuses),
			includeNew: settings.includeNew,
			isPastStart: ({ status }) => !isWanted(status, FIRST_STATUSES),
		}),
		simplify: simplifyInvoice,
		lookUp: patientsIfAsked(settings),
		extras: ({ previous }) => ({ previous_status: previous }),
	}),
});

const INVOICE_FIELDS = {
	amountPaid: ['total_paid', 'total_outstanding'],
	bookings: ['booking_ids', 'clinician_id'],
	charges: ['line_items', 'currency', 'subtotal', 'tax_amount', 'total_discount_amount', 'total'],
	details: ['invoice_number', 'title', 'invoice_notes', 'supply_date'],
	payor: ['patient_id', 'payor_type'],
	status: ['status'],
};

export const invoiceUpdated = triggerEvent({
	name: 'invoiceUpdated',
	fields: [
		{
			displayName: 'Fields to Watch',
			name: 'watchedFields',
			type: 'multiOptions',
			options: [
				{ name: 'Amount Paid', value: 'amountPaid' },
				{ name: 'Bookings and Clinician', value: 'bookings' },
				{ name: 'Lines and Total', value: 'charges' },
				{ name: 'Number, Title, Notes and Date', value: 'details' },
				{ name: 'Patient and Payor', value: 'payor' },
				{ name: 'Status', value: 'status' },
			],
			default: [],
			description: 'Fire only when one of these changes. With none chosen, any of them does.',
		},
		comparisonNotice,
		simplify,
		triggerOptions(includePatient),
	],
	subscribe: (settings): Subscription<Invoice> => ({
		source: changingInvoices,
		rule: updated(INVOICE_FIELDS, settings.watchedFields),
		simplify: simplifyInvoice,
		lookUp: patientsIfAsked(settings),
	}),
});
