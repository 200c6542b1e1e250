import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../api/client';
import { Failure, settle } from '../api/failure';
import { API } from '../model/api';
import type { Endpoint, PathIds } from '../model/endpoint';
import { idNames, pathTo } from '../model/endpoint';
import { isRecord, recordOf, stringOf } from '../model/json';
import { asSent } from '../model/shape';
import { keepUnstored } from '../testRuns/unstored';
import type { Call } from './operation';
import { present } from './operation';

// In a test run, the nodes after a write expect its record and not only its request.

/** What a booking's request names by id, and its record holds whole. */
const IN_A_BOOKING = {
	patient: API.patients.get,
	clinician: API.clinicians.get,
	location: API.locations.get,
	service: API.services.get,
};

/** A client lasts for one node run, so its items share what they read. */
const readings = new WeakMap<ApiClient, Map<string, IDataObject>>();

/** The write itself does not need this scope, so a record that cannot be read is left empty. */
async function read(api: ApiClient, endpoint: Endpoint, ids: PathIds): Promise<IDataObject> {
	const known = readings.get(api) ?? new Map<string, IDataObject>();
	readings.set(api, known);
	const path = pathTo(endpoint, ids);
	if (!known.has(path)) {
		const reply = await settle(async () => await api.send({ endpoint, ids }));
		known.set(path, reply instanceof Failure ? {} : asSent(recordOf(reply.body)));
	}
	return known.get(path) ?? {};
}

function resourceOf(endpoint: Endpoint): Record<string, Endpoint | undefined> {
	const resources: Array<Record<string, Endpoint>> = Object.values(API);
	return resources.find((resource) => Object.values(resource).includes(endpoint)) ?? {};
}

async function bookingParts(api: ApiClient, body: IDataObject): Promise<IDataObject> {
	const parts: IDataObject = {};
	for (const [name, endpoint] of Object.entries(IN_A_BOOKING)) {
		const id = stringOf(body[`${name}_id`]);
		if (id) parts[name] = { ...(await read(api, endpoint, { [`${name}_id`]: id })), id };
	}
	return parts;
}

async function recordAfter(call: Call, body: IDataObject): Promise<IDataObject> {
	const { api, ids, operation } = call;
	const { endpoint } = operation;
	const resource = resourceOf(endpoint);
	const changes = {
		...body,
		...(resource === API.bookings && (await bookingParts(api, body))),
		...(endpoint === API.bookings.cancel && { status: 'canceled' }),
	};
	if (endpoint !== resource.update && endpoint !== resource.cancel) {
		return keepUnstored({ ...ids, ...changes });
	}
	const stored = resource.get && (await read(api, resource.get, ids));
	return { ...stored, ...changes, id: Object.values(ids).at(-1) };
}

/** A dry run's item, with what the real write would have output as far as that can be known. */
export async function withRehearsedRecord(call: Call, item: IDataObject): Promise<IDataObject> {
	if (item.dry_run !== true) return item;
	const { endpoint } = call.operation;
	if (item.outcome === 'created') {
		const [idName = 'id'] = idNames(resourceOf(endpoint).get ?? endpoint);
		return { ...item, [idName]: keepUnstored({}).id };
	}
	if (!('path' in item) || !isRecord(item.body)) return item;
	return { ...present(call, await recordAfter(call, item.body)).json, ...item };
}
