import { randomBytes } from 'node:crypto';
import type { IDataObject } from 'n8n-workflow';

import type { ApiRequest, ApiResponse } from '../api/client';
import { ApiClient } from '../api/client';
import { idNames } from '../model/endpoint';
import { recordOf } from '../model/json';
import { asSent } from '../model/shape';
import { recent } from '../values/recent';
import { isStandInId, standInId } from '../values/standIns';
import type { TestRun } from './verdict';

/** The records that test runs would have created, so that their later nodes can read them. */
const records = recent<IDataObject>({ max: 1000 });

/** Gives a record an id that the API never gives. */
export function keepUnstored(fields: IDataObject): IDataObject {
	const record = { ...fields, id: standInId(randomBytes(6).toString('hex')) };
	records.set(record.id, record);
	return record;
}

/** The id of the one record that a request reads, unless it reads a list. */
function ownIdOf({ endpoint, ids }: ApiRequest): string | undefined {
	return ids?.[/:(\w+)$/.exec(endpoint.path)?.[1] ?? ''];
}

/** The API's answer, had it stored the record that a request asks about. Nothing belongs to one. */
function answerAboutUnstored(request: ApiRequest): object | undefined {
	const { endpoint, ids = {}, query = {} } = request;
	const asked = [...idNames(endpoint).map((name) => ids[name]), ...Object.values(query).flat()];
	if (!asked.some(isStandInId)) return undefined;
	const ownId = ownIdOf(request);
	if (ownId) return records.get(ownId) ?? { id: ownId };
	const byId = [query['ids[]']].flat().map(String).filter(isStandInId);
	return { data: byId.map((id) => records.get(id) ?? { id }), has_more: false };
}

/** A test run's client. It cannot write, whatever an operation asks of it. */
export class TestRunClient extends ApiClient {
	constructor(
		private readonly testRun: TestRun,
		...client: ConstructorParameters<typeof ApiClient>
	) {
		super(...client);
	}

	override async send<Reply>(request: ApiRequest<Reply>): Promise<ApiResponse<Reply>> {
		const { method, path, reply } = request.endpoint;
		if (method !== 'GET') throw new RangeError(`A test run tried to ${method} ${path}`);
		const body = reply(answerAboutUnstored(request));
		const response = body ? { status: 200, body } : await super.send(request);
		const changes = this.testRun.changes.get(ownIdOf(request) ?? '');
		const changed = changes && reply({ ...asSent(recordOf(response.body)), ...changes });
		return changed ? { ...response, body: changed } : response;
	}
}
