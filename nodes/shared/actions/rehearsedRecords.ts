import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { Call } from '../jobs/call';
import { present } from '../jobs/call';
import { recordNames } from '../lookup/recordNames';
import { readOffers } from '../lookup/variants';
import { API } from '../model/api';
import type { Endpoint } from '../model/endpoint';
import { idNames } from '../model/endpoint';
import { isRecord, recordOf, stringOf } from '../model/json';
import { contactNumber } from '../model/people';
import { asSent } from '../model/shape';
import { keepUnstored } from '../testRuns/unstored';
import type { TestRun } from '../testRuns/verdict';
import { testRunOf } from '../testRuns/verdict';

// In a test run, the nodes after a write expect its record and not only its request.

/** What a request names by id, and its record holds whole. */
const HELD_WHOLE = new Map<object, string[]>([
	[API.bookings, ['patient', 'clinician', 'location', 'service']],
	[API.connections, ['patient', 'organization']],
	[API.leads, ['clinician', 'service', 'stage']],
]);

function resourceOf(endpoint: Endpoint): Record<string, Endpoint | undefined> {
	const resources: Array<Record<string, Endpoint>> = Object.values(API);
	return resources.find((resource) => Object.values(resource).includes(endpoint)) ?? {};
}

/** The write itself needs no scope to read these, so one that cannot be read has only its id. */
async function related({ api, ids }: Call, key: string, id: string): Promise<IDataObject> {
	return { ...asSent((await recordNames(api).record(key, id, ids)) ?? {}), id };
}

async function variant({ api }: Call, id: string): Promise<IDataObject> {
	const offers = await settle(async () => await readOffers(api));
	const offer = offers instanceof Failure ? undefined : offers.find((each) => each.id === id);
	return { ...asSent(offer?.variant ?? {}), id };
}

async function partsOf(call: Call, resource: object, fields: IDataObject): Promise<IDataObject> {
	const parts: IDataObject = {};
	for (const name of HELD_WHOLE.get(resource) ?? []) {
		const key = `${name}_id`;
		const id = stringOf(fields[key]);
		if (key in fields) parts[name] = id ? await related(call, key, id) : null;
	}
	const variantId = stringOf(fields.service_variant_id);
	if (variantId) parts.service_variants = [await variant(call, variantId)];
	if (parts.stage) parts.is_lost = recordOf(parts.stage).is_lost_stage === true;
	return parts;
}

/** What the API works out from a person's other fields. */
function derivedOfPerson(person: IDataObject, changes: IDataObject): IDataObject {
	const isChanged = (keys: RegExp): boolean => Object.keys(changes).some((key) => keys.test(key));
	const name = [person.title, person.first_name, person.last_name].flatMap(
		(part) => stringOf(part) ?? [],
	);
	return {
		...(isChanged(/^(title|first_name|last_name)$/) && { display_name: name.join(' ') }),
		...(isChanged(/^(mobile|phone)/) && {
			phone_number: contactNumber({ ...person, id: '', phone_number: null }),
		}),
	};
}

async function changesTo(
	stored: IDataObject,
	call: Call,
	fields: IDataObject,
): Promise<IDataObject> {
	const { endpoint } = call.operation;
	const resource = resourceOf(endpoint);
	const isPerson = resource === API.patients || resource === API.leads;
	return {
		...(endpoint === API.bookings.create && { status: 'confirmed' }),
		...fields,
		...(await partsOf(call, resource, fields)),
		...(isPerson && derivedOfPerson({ ...stored, ...fields }, fields)),
		...(endpoint === API.bookings.cancel && {
			status: stringOf(stored.status)?.includes('recall') ? 'recall_canceled' : 'canceled',
		}),
	};
}

/** A record with a file has an import batch, in which that file has already succeeded. */
function created({ operation }: Call, fields: IDataObject): IDataObject {
	const record = keepUnstored(fields);
	if (!fields.file_url && !fields.file_base64 && !fields.attachments) return record;
	const batch = keepUnstored({
		resource_type: /test_result|letter|lead/.exec(operation.endpoint.path)?.[0],
		total_count: 1,
		completed_count: 1,
		failed_count: 0,
		items: [{ position: 0, status: 'succeeded', created_resource_id: record.id }],
	});
	return Object.assign(record, { remote_file_import_batch_id: batch.id });
}

/** A record as an update or a cancellation would leave it. The rest of a test run reads it so. */
export async function recordAsChanged(
	call: Call,
	stored: IDataObject,
	body: IDataObject,
): Promise<IDataObject> {
	const id = call.ids[idNames(call.operation.endpoint).at(-1) ?? ''] ?? '';
	const changes = await changesTo(stored, call, body);
	const testRun = await testRunOf(call.context);
	testRun?.changes.set(id, { ...testRun.changes.get(id), ...changes });
	return { ...stored, ...changes };
}

async function recordAfter(testRun: TestRun, call: Call, body: IDataObject): Promise<IDataObject> {
	const { ids, operation } = call;
	const { update, cancel } = resourceOf(operation.endpoint);
	if (operation.endpoint !== update && operation.endpoint !== cancel) {
		return created(call, await changesTo({}, call, { ...ids, ...body }));
	}
	const key = idNames(operation.endpoint).at(-1) ?? '';
	const id = ids[key] ?? '';
	const stored = { ...(await related(call, key, id)), ...testRun.changes.get(id) };
	return await recordAsChanged(call, stored, body);
}

/** A dry run's item, with what the real write would have output as far as that can be known. */
export async function withRehearsedRecord(
	testRun: TestRun,
	call: Call,
	item: IDataObject,
): Promise<IDataObject> {
	if (item.dry_run !== true) return item;
	const { endpoint } = call.operation;
	if (item.outcome === 'created') {
		const [idName = 'id'] = idNames(resourceOf(endpoint).get ?? endpoint);
		return { ...item, [idName]: keepUnstored({}).id };
	}
	if (!('path' in item) || !isRecord(item.body)) return item;
	return { ...present(call, await recordAfter(testRun, call, item.body)).json, ...item };
}
