import { API } from './api';
import type { Endpoint, Method } from './endpoint';

const VERBS: Record<Method, string> = {
	GET: 'read',
	POST: 'create',
	PATCH: 'update',
	DELETE: 'delete',
};

/** Every endpoint but the token's own, which need no scope. */
export const SCOPED_ENDPOINTS: Endpoint[] = Object.values(API)
	.filter((resource) => resource !== API.token)
	.flatMap((resource) => Object.values<Endpoint>(resource));

/** Its published scope, or else the name that it would have if it were made like those. */
export function likelyScope({ scope, scopeSubject, method, path }: Endpoint): string {
	const subject = scopeSubject ?? path.split('/').findLast((part) => !part.startsWith(':'));
	return scope ?? `${subject}.${VERBS[method]}`;
}
