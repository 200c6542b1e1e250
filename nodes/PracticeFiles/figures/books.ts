import { DateTime } from 'luxon';

import type { Sender } from '../../shared/api/client';
import { perRun } from '../../shared/api/perRun';
import { API } from '../../shared/model/api';
import { RECEIVED_STATUSES, refundsMade } from '../../shared/model/payments';
import type { Invoice, Payment } from '../../shared/model/records/billing';
import { CLINIC_ZONE } from '../../shared/values/dates';
import { readFacts } from './lists';

// Amounts are in minor units, and currencies in capitals.

export interface Bill {
	currency: string;
	clinicianId: string | null;
	day: string;
	total: number;
	owed: number;
}

export interface Transfer {
	currency: string;
	at: number;
	amount: number;
	/** `leftOut` is a payment whose status does not say that the money came. */
	kind: 'received' | 'refunded' | 'leftOut';
	status: string | null;
}

export interface Books {
	practiceName: string | null;
	/** The practice's own. */
	currency: string;
	bills: Bill[];
	transfers: Transfer[];
}

const NOT_ISSUED = ['draft', 'canceled'];
/** Nothing says that the API clears what is outstanding when it gives an invoice such a status. */
const SETTLED = /^(paid|overpaid|refunded|no_payment_required|credited_.+|written_off_.+)$/;
/** Money that was given back had come in first. */
const CAME_IN = [...RECEIVED_STATUSES, 'refunded'];

function londonDay(time: string | null | undefined): string {
	return DateTime.fromISO(time ?? '', { zone: CLINIC_ZONE }).toISODate() ?? '';
}

function billOf(invoice: Invoice, currency: string): Bill | undefined {
	const status = invoice.status ?? '';
	if (NOT_ISSUED.includes(status)) return undefined;
	const total = invoice.total ?? 0;
	const outstanding = invoice.total_outstanding ?? total - (invoice.total_paid ?? 0);
	return {
		currency,
		clinicianId: invoice.clinician_id ?? null,
		day: invoice.supply_date ?? londonDay(invoice.created_at),
		total,
		owed: SETTLED.test(status) ? 0 : Math.max(0, outstanding),
	};
}

function transfersOf(payment: Payment, currency: string): Transfer[] {
	const { status = null, amount, paid_at, created_at, updated_at } = payment;
	const refunds = refundsMade(payment).map((refund): Transfer => ({
		currency,
		at: Date.parse(refund.succeeded_at ?? updated_at ?? ''),
		amount: refund.amount ?? 0,
		kind: 'refunded',
		status,
	}));
	const at = Date.parse(paid_at ?? created_at ?? '');
	const kind = CAME_IN.includes(status ?? '') ? 'received' : 'leftOut';
	return [{ currency, at, amount: amount ?? 0, kind, status }, ...refunds];
}

/** Invoices cannot be listed by date, and a refund shows only on its payment, however old that is. */
async function readBooks(api: Sender): Promise<Books> {
	const { body: practice } = await api.send({ endpoint: API.organizations.own });
	const currency = (practice.currency || 'GBP').toUpperCase();
	const currencyOf = (record: Invoice | Payment): string =>
		record.currency?.toUpperCase() || currency;
	const bills = await readFacts(api, [{ endpoint: API.invoices.list }], (invoice) =>
		billOf(invoice, currencyOf(invoice)),
	);
	const transfers = await readFacts(api, [{ endpoint: API.payments.list }], (payment) =>
		transfersOf(payment, currencyOf(payment)),
	);
	return { practiceName: practice.name ?? null, currency, bills, transfers: transfers.flat() };
}

/** Read once, however many periods the node's items ask for. */
export const booksOf = perRun(readBooks);
