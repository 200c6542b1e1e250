import { API } from '../model/api';
import { digest } from '../values/digest';
import type { ApiClient } from './client';
import { Failure, settle } from './failure';
import { until } from './waiting';

/** By fingerprint. Callers that arrive while it is being asked for share the one request. */
const names = new Map<string, Promise<string | Failure>>();

async function ask(api: ApiClient): Promise<string | Failure> {
	const { baseUrl, fingerprint } = api.account;
	const reply = await settle(async () => await api.send({ endpoint: API.token.get }));
	if (!(reply instanceof Failure)) return digest(baseUrl, reply.body.organization?.id);
	// An API that does not tell its clinics apart tells no client, so all still agree on a name.
	if (reply.status === 404) return digest(baseUrl, undefined);
	names.delete(fingerprint);
	return reply;
}

/** The same for every credential of one clinic. */
export async function clinicName(api: ApiClient): Promise<string> {
	const { fingerprint } = api.account;
	const shared = names.get(fingerprint);
	const asking = shared ?? ask(api);
	names.set(fingerprint, asking);
	const name = await until(asking, api.retryPolicy.signal);
	if (!(name instanceof Failure)) return name;
	// Another execution's cancellation is not this one's.
	if (shared && name.kind === 'canceled') return await clinicName(api);
	throw name.with({ outcomeUnknown: false });
}
