import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import { recordsOf } from '../../shared/api/json';
import { readLists } from '../../shared/api/pages';
import type { Call } from '../../shared/routing/call';
import { nextSlot } from '../slot';

/** One look at the services for each node run, however many items need it. */
const servicesByClient = new WeakMap<ApiClient, IDataObject[]>();

async function servicesOf(api: ApiClient): Promise<IDataObject[]> {
	const services =
		servicesByClient.get(api) ??
		(await readLists(api, [{ path: '/v1/services', scope: 'services.read' }]));
	servicesByClient.set(api, services);
	return services;
}

async function findVariant({
	api,
	values,
}: Call): Promise<{ service: IDataObject; variant: IDataObject }> {
	for (const service of await servicesOf(api)) {
		const variant = recordsOf(service.service_variants).find(
			({ id }) => id === values.service_variant_id,
		);
		if (variant) return { service, variant };
	}
	throw new Failure(
		"'Service Variant' belongs to none of the practice's services",
		"Choose it from the list, or fill in 'Service' too.",
	);
}

async function takeNextSlot(call: Call): Promise<IDataObject> {
	const { api, values, settings } = call;
	const clinician = values.clinician_id ?? (await findVariant(call)).variant.clinician_id;
	if (!clinician) {
		throw new Failure(
			'The next free slot depends on the clinician, and this variant has none of its own',
			"Add 'Clinician' under 'Additional Fields'.",
		);
	}
	const slot = await nextSlot(api, {
		clinician_id: clinician,
		service_variant_id: values.service_variant_id,
		from_date: settings.fromDate,
	});
	const { start_time, end_time, service_id, location_id } = slot;
	return { clinician_id: clinician, start_time, end_time, service_id, location_id };
}

export async function addService(call: Call): Promise<void> {
	const { values } = call;
	if (values.service_variant_id) values.service_id ??= (await findVariant(call)).service.id;
}

export async function completeNewBooking(call: Call): Promise<void> {
	const { values, settings, ledger, row } = call;
	if (settings.timing === 'recall') values.status = 'awaiting_recall';
	if (settings.timing === 'nextFreeSlot') {
		// A retry asks for the same slot again: by then the next free one would be a second visit.
		const choice = ledger.history(row.index).choice ?? (await takeNextSlot(call));
		ledger.note(row.index, { choice });
		for (const [key, value] of Object.entries(choice)) {
			const isNeeded = value && !(key === 'location_id' && values.is_remote);
			if (isNeeded) values[key] ??= value;
		}
	}
	await addService(call);
}
