import type { Endpoint } from '../model/endpoint';
import type { ApiClient } from './client';
import { Failure } from './failure';
import { discardUnlessRecent, scopesOfToken } from './token';

/** A name of another form, such as "all", may stand for many. */
export function surelyLacks(granted: string[], scope: string): boolean {
	return granted.every((each) => each !== scope && /^(\w+\.\w+)?$/.test(each));
}

async function lacks(api: ApiClient, scope: string): Promise<boolean> {
	await api.token();
	const granted = scopesOfToken(api.account);
	return granted !== undefined && surelyLacks(granted, scope);
}

/** For a dry run, which never hears the API's own refusal. A scope of unknown name passes. */
export async function checkHasScope(api: ApiClient, { scope }: Endpoint): Promise<void> {
	if (!scope || !(await lacks(api, scope))) return;
	discardUnlessRecent(api.account);
	if (!(await lacks(api, scope))) return;
	throw new Failure(
		`The API would not allow this, because the client lacks the scope "${scope}"`,
		'Give the client that scope, and list it in the credential if its Scope is filled in.',
		// As the API would answer, so that a job of several writes stops as it would for real.
		{ status: 403 },
	);
}
