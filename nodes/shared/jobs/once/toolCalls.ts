import { randomUUID } from 'node:crypto';

import { API } from '../../model/api';
import type { Endpoint } from '../../model/endpoint';
import { digest } from '../../values/digest';
import { recent } from '../../values/recent';
import type { RunContext } from '../inputItem';
import { filesIn } from './content';

// A model may make one call twice, as when it has had no clear answer. Different calls can share a run
// index and a retried one can get a new index, so only its values say that a call is a repeat.

const MAX_EXECUTIONS = 1000;

/** By execution. */
const seeds = recent<string>({ max: MAX_EXECUTIONS });

function onlyAdds(endpoint: Endpoint): boolean {
	return endpoint.method === 'POST' && endpoint !== API.bookings.cancel;
}

/** A change, by any node, may undo what a tool has created. The same call is then a new one. */
export function noteWrite(context: RunContext, endpoint: Endpoint): void {
	if (!onlyAdds(endpoint)) seeds.delete(context.getExecutionId());
}

/** The same for the calls of one execution that create the same record. */
export function identityOfCall(context: RunContext, endpoint: Endpoint, values: unknown): string[] {
	// The values name a file, and do not show what is in it.
	if (!onlyAdds(endpoint) || filesIn(values).length > 0) return [randomUUID()];
	const executionId = context.getExecutionId();
	const seed = seeds.get(executionId) ?? randomUUID();
	seeds.set(executionId, seed);
	return [seed, digest(values)];
}
