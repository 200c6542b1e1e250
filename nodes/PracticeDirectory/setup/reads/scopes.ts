import { Failure, settle } from '../../../shared/api/failure';
import { surelyLacks } from '../../../shared/api/scopes';
import { likelyScope, SCOPED_ENDPOINTS } from '../../../shared/model/scopes';
import type { Verdict } from '../finding';
import { fail, pass, unknown } from '../finding';
import type { Samples } from './samples';
import { LISTS } from './samples';

export const SCOPES = [...new Set(SCOPED_ENDPOINTS.map(likelyScope))].sort();

const PUBLISHED = new Set(SCOPED_ENDPOINTS.map(({ scope }) => scope));

/** By the token's list alone. */
export function judgeName(scope: string, granted: string[] | null | undefined): Verdict {
	if (!granted)
		return unknown("The API does not list the client's scopes. Look at its developer project.");
	if (granted.includes(scope)) return pass('The client has it.');
	if (PUBLISHED.has(scope) && surelyLacks(granted, scope)) return fail('The client lacks it.');
	if (granted.every((each) => SCOPES.includes(each)))
		return fail("The client lacks it. The scope's name is not published, so yours may differ.");
	return unknown(
		'The client has no scope of this name, but has some whose names are new to this package. Look in its developer project whether one of those covers these records.',
	);
}

/** What the API did with a request counts for more than a name. */
export async function judgeScope(
	samples: Samples,
	scope: string,
	granted: string[] | null | undefined,
): Promise<Verdict> {
	const [, list] = LISTS.find(([, endpoint]) => likelyScope(endpoint) === scope) ?? [];
	const sample = list && (await settle(async () => await samples.of(list)));
	if (sample instanceof Failure) {
		if (sample.status === 403) return fail('The API did not let the client read these records.');
	} else if (sample && !sample.isUnasked) return pass('The client may read these records.');
	return judgeName(scope, granted);
}
