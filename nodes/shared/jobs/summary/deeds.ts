import { API } from '../../model/api';
import type { Endpoint } from '../../model/endpoint';

/** What a write does, in words. */
export interface Deed {
	/** Such as "test result". */
	noun: string;
	/** Completes "Would …". */
	phrase: string;
	/** The last id in its path is that of a record which it changes or ends. */
	hasSubject: boolean;
}

/** Where the model's own names would not be a practice manager's. */
const PHRASES = new Map<Endpoint, string>([
	[API.formResponses.create, 'send a form to a patient'],
	[API.listMembers.create, 'add a patient to a list'],
	[API.listMembers.delete, 'take this patient off a list'],
	[API.token.revoke, 'revoke a token'],
]);

/** From each endpoint's place in the model, which gives its resource and its verb. */
const DEEDS = new Map<Endpoint, Deed>();
for (const [resource, endpoints] of Object.entries<Record<string, Endpoint>>(API)) {
	for (const [verb, endpoint] of Object.entries(endpoints)) {
		const noun = resource.replace(/[A-Z]/g, ' $&').toLowerCase().replace(/s$/, '');
		const hasSubject = !verb.startsWith('create');
		const article = /^[aeiou]/.test(noun) ? 'an' : 'a';
		const phrase = hasSubject ? `${verb} this ${noun}` : `create ${article} ${noun}`;
		DEEDS.set(endpoint, { noun, phrase: PHRASES.get(endpoint) ?? phrase, hasSubject });
	}
}

export function deedOf(endpoint: Endpoint): Deed {
	const deed = DEEDS.get(endpoint);
	if (deed) return deed;
	throw new RangeError(`${endpoint.path} is not in the model`);
}
