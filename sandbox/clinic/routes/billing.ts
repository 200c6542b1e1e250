import { having, listRoute, readRoutes } from '../http/lists';
import { created, ok, route, target } from '../http/route';
import * as is from '../http/rules';
import { createPayor } from '../practice/people';
import type { Invoice, Payment, Payor } from '../store/rows';
import { plain } from '../views/common';
import { payorView } from '../views/people';
import { linkedToPatient } from '../views/records';
import { ADDRESS, optionalDate, optionalId, optionalText, requireFields } from './fields';

const PAYORS = '/v1/patients/:patient_id/payors';

// Only two of the real types are known, so any code is taken.
const TYPE = {
	payor_type: is.matching(/^[a-z_]+$/, 'a code such as patient or insurance_company'),
};

const PAYOR = {
	...TYPE,
	...ADDRESS,
	title: optionalText,
	first_name: optionalText,
	last_name: optionalText,
	insurance_company_id: optionalId,
	alternative_payor_id: optionalId,
	insurance_policy_number: optionalText,
	insurance_authorization_code: optionalText,
	insurance_policy_start_date: optionalDate,
	insurance_policy_end_date: optionalDate,
	notes: optionalText,
};

function checkPayor(payor: Partial<Payor>): void {
	if (payor.payor_type === 'insurance_company') {
		requireFields(payor, ['insurance_company_id'], 'for this payor_type');
	}
}

export const billingRoutes = [
	listRoute('/v1/invoices', 'invoices.read', {
		table: 'invoices',
		view: linkedToPatient('invoice'),
		filters: { patient_id: is.uuid, booking_id: is.uuid },
		select: ({ patient_id, booking_id }) => ({
			...having<Invoice>({ patient_id }),
			where: ({ booking_ids }) => !booking_id || booking_ids.includes(booking_id),
		}),
	}),
	listRoute('/v1/payments', 'payments.read', {
		table: 'payments',
		view: plain('payment'),
		filters: { patient_id: is.uuid, paid_at_from: is.timestamp, paid_at_to: is.timestamp },
		select: ({ patient_id, paid_at_from: from, paid_at_to: to }) => ({
			...having<Payment>({ patient_id }),
			where: ({ paid_at }) =>
				paid_at ? paid_at >= (from ?? paid_at) && paid_at <= (to ?? paid_at) : !from && !to,
		}),
	}),
	...readRoutes('/v1/alternative_payors', 'alternative_payors.read', {
		table: 'alternativePayors',
		view: plain('alternative_payor'),
	}),
	...readRoutes('/v1/insurance_companies', 'insurance_companies.read', {
		table: 'insuranceCompanies',
		view: plain('insurance_company'),
	}),
	...readRoutes(PAYORS, 'payors.read', {
		table: 'payors',
		view: payorView,
		select: (_, { params }) => having<Payor>({ patient_id: params.patient_id }),
	}),
	route(
		`POST ${PAYORS}`,
		'payors.create',
		{ body: is.object(TYPE, PAYOR) },
		({ practice, params: { patient_id }, body }) => {
			checkPayor(body);
			return created(payorView(createPayor(practice, { ...body, patient_id }), practice));
		},
	),
	route(`PATCH ${PAYORS}/:id`, 'payors.update', { body: is.object({}, PAYOR) }, (call) => {
		const { practice, params, body } = call;
		checkPayor({ ...target(call, 'payors'), ...body });
		return ok(payorView(practice.data.payors.update(params.id, body), practice));
	}),
];
