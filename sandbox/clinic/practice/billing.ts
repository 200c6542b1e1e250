import { randomUUID } from 'node:crypto';
import type { Invoice, Payment, Refund } from '../store/rows';
import { newRow, type Overrides } from '../store/table';
import { stamp } from '../time';
import type { Practice } from './practice';

const USUAL_FEE = 18_000;

export function createInvoice({ data, now }: Practice, fields: Overrides<Invoice>): Invoice {
	const { total = USUAL_FEE, title = 'Consultation', created_at = now() } = fields;
	const total_paid = fields.total_paid ?? (fields.status === 'paid' ? total : 0);
	const booking = data.bookings.get(fields.booking_ids?.[0]);
	const line = {
		...newRow(created_at),
		object: 'invoice_line_item',
		title,
		booking_id: booking?.id ?? null,
		service_variant_id: booking?.service_variant_id ?? null,
		currency: 'gbp',
		quantity: 1,
		unit_price: total,
		net_amount: total,
		gross_amount: total,
		discount_amount: 0,
		tax_amount: 0,
		total,
	};
	const invoice_number = `INV-${1001 + data.invoices.size}`;
	return data.invoices.insert(
		{
			patient_id: booking?.patient_id ?? null,
			clinician_id: booking?.clinician_id ?? null,
			booking_ids: [],
			invoice_number,
			invoice_notes: null,
			title,
			status: 'unpaid',
			payor_type: 'patient',
			supply_date: line.created_at.slice(0, 10),
			currency: 'gbp',
			subtotal: total,
			tax_amount: 0,
			total_discount_amount: 0,
			total,
			total_paid,
			total_outstanding: total - total_paid,
			payment_url: `https://pay.example.com/${invoice_number}`,
			line_items: [line],
		},
		fields,
	);
}

/** A payment that has been made also settles its invoice, in whole or in part. */
export function createPayment({ data, now }: Practice, fields: Overrides<Payment>): Payment {
	const invoice = data.invoices.get(fields.invoice_id);
	const payment = data.payments.insert(
		{
			patient_id: invoice?.patient_id ?? null,
			invoice_id: null,
			amount: invoice?.total_outstanding ?? USUAL_FEE,
			currency: 'gbp',
			status: fields.paid_at === null ? 'scheduled' : 'paid',
			paid_at: stamp(fields.created_at ?? now()),
			payment_method_type: 'card',
			payor_type: 'patient',
			refunds: [],
		},
		fields,
	);
	if (invoice && payment.paid_at) {
		const total_paid = invoice.total_paid + payment.amount;
		const total_outstanding = invoice.total - total_paid;
		const settled = total_outstanding === 0 ? 'paid' : 'overpaid';
		data.invoices.update(invoice.id, {
			total_paid,
			total_outstanding,
			status: total_outstanding > 0 ? 'partially_paid' : settled,
			updated_at: payment.created_at,
			visibleAt: fields.visibleAt,
		});
	}
	return payment;
}

const refundedOf = (refunds: Refund[]): number =>
	refunds.reduce((sum, { status, amount }) => (status === 'succeeded' ? sum + amount : sum), 0);

/** By default it gives back all that is left. Only a refund that succeeded changes the status. */
export function refundPayment(
	{ data, now }: Practice,
	id: string,
	fields: Partial<Refund>,
): Payment {
	const payment = data.payments.need(id);
	const { status = 'succeeded' } = fields;
	const refund = {
		id: randomUUID(),
		amount: payment.amount - refundedOf(payment.refunds),
		status,
		reason: null,
		succeeded_at: status === 'succeeded' ? stamp(now()) : null,
		...fields,
	};
	const refunds = [...payment.refunds, refund];
	const outcome = refundedOf(refunds) < payment.amount ? 'partially_refunded' : 'refunded';
	return data.payments.update(id, {
		refunds,
		status: status === 'succeeded' ? outcome : payment.status,
	});
}
