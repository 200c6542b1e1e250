import type { Filters } from './filters';
import { OWNERS } from './filters';
import type { ListReply } from './records/envelopes';
import { listReply } from './records/envelopes';
import type { Shape } from './shape';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

/** How sure the package is that the API takes a field. The operations reference explains each. */
export type Grade = 'specified' | 'reported' | 'inferred';

interface Facts {
	/** That of its request fields, unless a field has its own. */
	grade: Grade;
	/** Where the API's documentation names it. */
	scope?: string;
	/** The records after which its unpublished scope is likely named, where its path does not say. */
	scopeSubject?: string;
	/** It counts against the limit on patient creates too. */
	createsPatient?: true;
	/** It is from a later revision of the API, so a practice may not have it. */
	mayBeAbsent?: true;
}

interface ListFacts extends Facts {
	/** It comes whole, and takes no paging parameters. */
	unpaged?: true;
	/** The longest span of time that one request may cover. */
	windowDays?: number;
	windowDaysForPatient?: number;
	/** The filter that leaves out records from before a time. */
	sinceFilter?: string;
	/** How to tell that a listed record contradicts each of the filters. */
	filters?: Filters;
	/** Those of the `OWNERS` filters that the package sends to it. */
	owners?: Array<keyof typeof OWNERS>;
}

export interface Endpoint<Reply = unknown> extends Facts {
	method: Method;
	/** A `:name` in it stands for an id. */
	path: string;
	reply: Shape<Reply>;
}

export type ListEndpoint<R = unknown> = Endpoint<ListReply<R>> & ListFacts;

/** The ids in a path, by their names there. */
export type PathIds = Record<string, string>;

export function endpoint<Reply>(
	route: `${Method} /${string}`,
	reply: Shape<Reply>,
	facts: Facts,
): Endpoint<Reply> {
	const [method, path] = route.split(' ') as [Method, string];
	return { method, path, reply, ...facts };
}

export function list<R, F extends ListFacts>(
	route: `GET /${string}`,
	record: Shape<R>,
	facts: F,
): ListEndpoint<R> & F {
	const filters = { ...OWNERS, ...facts.filters };
	return { ...endpoint(route, listReply(record), facts), ...facts, filters };
}

const ID_NAME = /(?<=:)\w+/g;

export function idNames({ path }: Endpoint): string[] {
	return path.match(ID_NAME) ?? [];
}

export function pathTo({ path }: Endpoint, ids: PathIds = {}): string {
	return path.replace(/:(\w+)/g, (_, name: string) => {
		const id = ids[name];
		if (id === undefined) throw new RangeError(`No ${name} was given for ${path}`);
		return encodeURIComponent(id);
	});
}
