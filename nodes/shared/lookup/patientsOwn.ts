import type { INodeListSearchItems } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { API } from '../model/api';
import type { ListEndpoint } from '../model/endpoint';
import { ownerIds } from '../model/owners';
import { nameOf } from '../model/people';
import type { PickerSource, Search } from './picker';
import { entry, picker } from './picker';

async function chosenPatient(search: Search): Promise<string> {
	let id = search.chosen('patientId', 'filters.patientId');
	const booking_id = search.chosen('bookingId');
	if (!id && booking_id) {
		const { body } = await search.api.send({ endpoint: API.bookings.get, ids: { booking_id } });
		[id] = ownerIds(body, 'patient');
	}
	if (id) return id;
	throw new Failure(
		'Choose the patient first',
		'This list belongs to one patient. If the patient comes from an expression, switch to By ID.',
	);
}

/** The list of the patient that the node names, or of its booking's patient. */
export function patientsOwn<R>(
	endpoint: ListEndpoint<R>,
	entryOf: (record: R) => INodeListSearchItems,
): PickerSource<R> {
	return {
		lists: async (search) => [{ endpoint, ids: { patient_id: await chosenPatient(search) } }],
		entries: (record) => [entryOf(record)],
	};
}

export const payors = picker(
	'searchPayors',
	patientsOwn(API.payors.list, (payor) =>
		entry(payor, payor.formatted_payor_name ?? nameOf(payor), payor.insurance_policy_number),
	),
);
