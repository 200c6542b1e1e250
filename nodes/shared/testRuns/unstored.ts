import { randomBytes } from 'node:crypto';
import type { IDataObject } from 'n8n-workflow';

import type { ApiRequest, ApiResponse } from '../api/client';
import { ApiClient } from '../api/client';
import { idNames } from '../model/endpoint';
import { isStandInId, standInId } from '../values/standIns';

const MAX_RECORDS = 1000;

/** The records that test runs would have created, so that their later nodes can read them. */
const records = new Map<string, IDataObject>();

/** Gives a record an id that the API never gives. */
export function keepUnstored(fields: IDataObject): IDataObject {
	const record = { ...fields, id: standInId(randomBytes(6).toString('hex')) };
	records.set(record.id, record);
	if (records.size > MAX_RECORDS) records.delete(records.keys().next().value as string);
	return record;
}

/** The API's answer, had it stored the record that a request asks about. Nothing belongs to one. */
function answerAboutUnstored({ endpoint, ids = {}, query = {} }: ApiRequest): object | undefined {
	const asked = [...Object.values(ids), ...Object.values(query).flat()];
	if (!asked.some(isStandInId)) return undefined;
	const ownId = ids[idNames(endpoint).at(-1) ?? ''];
	if (ownId && endpoint.path.split('/').at(-1)?.startsWith(':')) {
		return records.get(ownId) ?? { id: ownId };
	}
	const byId = [query['ids[]']].flat().filter(isStandInId);
	return { data: byId.map((id) => records.get(id) ?? { id }), has_more: false };
}

/** A test run's client. It cannot write, whatever an operation asks of it. */
export class TestRunClient extends ApiClient {
	override async send<Reply>(request: ApiRequest<Reply>): Promise<ApiResponse<Reply>> {
		const { method, path, reply } = request.endpoint;
		if (method !== 'GET') throw new RangeError(`A test run tried to ${method} ${path}`);
		const body = reply(answerAboutUnstored(request));
		return body ? { status: 200, body } : await super.send(request);
	}
}
