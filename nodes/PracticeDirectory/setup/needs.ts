import type { Endpoint } from '../../shared/model/endpoint';
import { likelyScope } from '../../shared/model/scopes';
import type { Subject } from './finding';
// `test/contractScopes.test.ts` generates it, from the requests that each of them sends.
import needs from './needs.json';

/** The operations, events and templates that use a scope, as the editor names them. */
export function usersOf(scope: string): string {
	const kinds = Object.entries<Record<string, string>>(needs).flatMap(([kind, scopesByName]) => {
		const users = Object.entries(scopesByName)
			.filter(([, scopes]) => scopes.split(' ').includes(scope))
			.map(([name]) => name);
		return users.length > 0 ? [`${kind}: ${users.join('; ')}.`] : [];
	});
	return kinds.join(' ');
}

/** Each template that needs any of these scopes, with those that it needs. */
export function templatesLacking(lacking: string[]): string | undefined {
	const templates = Object.entries(needs.Templates).flatMap(([name, scopes]) => {
		const own = scopes.split(' ').filter((scope) => lacking.includes(scope));
		return own.length > 0 ? [`${name} (${own.join(', ')})`] : [];
	});
	return templates.length > 0 ? `Templates that lack a scope: ${templates.join('; ')}.` : undefined;
}

export function subjectOf(name: string, endpoint: Endpoint): Subject {
	return { name, affects: usersOf(likelyScope(endpoint)) };
}
