import type { TypeOf } from '../shape';
import { arrayOf, number, object, optional, resource, text } from '../shape';
import { NAMES, OWNERS } from './common';
import { patient } from './people';

export const invoice = resource({
	...OWNERS,
	...optional({ patient }),
	patient_id: text,
	booking_ids: arrayOf(text),
	invoice_number: text,
	title: text,
	status: text,
	supply_date: text,
	currency: text,
	total: number,
	total_paid: number,
	total_outstanding: number,
	payor_type: text,
	clinician_id: text,
	payment_url: text,
});

const refund = object({ id: text, amount: number, status: text, reason: text, succeeded_at: text });

export const payment = resource({
	...OWNERS,
	...optional({ patient }),
	patient_id: text,
	status: text,
	invoice_id: text,
	currency: text,
	amount: number,
	payment_method_type: text,
	payor_type: text,
	paid_at: text,
	refunds: arrayOf(refund),
});

export const payor = resource({
	...NAMES,
	formatted_payor_name: text,
	insurance_policy_number: text,
});

export type Invoice = TypeOf<typeof invoice>;
export type Refund = TypeOf<typeof refund>;
export type Payment = TypeOf<typeof payment>;
