import { badFilter } from '../errors';
import { having, readRoutes } from '../http/lists';
import { created, route } from '../http/route';
import * as is from '../http/rules';
import { createFormResponse } from '../practice/forms';
import type { FormResponse } from '../store/rows';
import { formResponseView, formView } from '../views/records';
import { checkBookingOf, optionalId, optionalTimestamp } from './fields';

const RESPONSE = is.object(
	{ patient_id: is.uuid, digital_form_id: is.uuid },
	{ booking_id: optionalId, due_at: optionalTimestamp },
);

export const formRoutes = [
	...readRoutes('/v1/digital_forms', 'digital_forms.read', { table: 'forms', view: formView }),
	...readRoutes('/v1/digital_form_responses', 'digital_form_responses.read', {
		table: 'formResponses',
		view: formResponseView,
		filters: { patient_id: is.uuid },
		check: (filters, { practice }) => {
			if (!filters.patient_id) throw badFilter('patient_id', 'is required');
			practice.checkReferences(filters);
		},
		select: (filters) => having<FormResponse>(filters),
	}),
	route(
		'POST /v1/digital_form_responses',
		'digital_form_responses.create',
		{ body: RESPONSE },
		({ practice, body }) => {
			checkBookingOf(practice, body);
			const response = createFormResponse(practice, body);
			practice.email('form_sent', response);
			return created(formResponseView(response, practice));
		},
	),
];
