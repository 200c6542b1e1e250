import { invalidBody, invalidQuery, notFound } from '../errors';
import type { Practice } from '../practice/practice';
import type { RowTypes, TableName } from '../store/tables';
import type { Token } from './auth';
import { json, type Query, type Reply } from './messages';
import { object, parse, type Rule } from './rules';

/** The path's parameters; one that the path does not have is empty. */
export type Params = Record<'id' | 'patient_id' | 'list_id' | 'booking_id', string>;

export interface Call<Q = Query, B = unknown> {
	practice: Practice;
	token: Token;
	path: string;
	params: Params;
	query: Q;
	body: B;
}

export interface Route {
	method: string;
	path: string;
	scope: string | null;
	run: (call: Call) => Reply;
}

export type View<T> = (row: T, practice: Practice) => object;

const NOTHING = object({}, {});

export const ok = (body: object): Reply => json(200, body);
export const created = (body: object): Reply => json(201, body);
export const noContent = (): Reply => ({ status: 204, headers: {}, body: '' });

/** An endpoint, such as `GET /v1/lists/:id`. Every id in its path and body must name a record. */
export function route<Q, B>(
	endpoint: string,
	scope: string | null,
	accepts: { query?: Rule<Q>; body?: Rule<B> },
	handle: (call: Call<Q, B>) => Reply,
): Route {
	const [method = '', path = ''] = endpoint.split(' ');
	const run = (call: Call): Reply => {
		const { practice, params } = call;
		practice.checkReferences(Object.fromEntries(Object.entries(params).filter(([, id]) => id)));
		const query = parse(accepts.query ?? (NOTHING as Rule<Q>), call.query, invalidQuery);
		const body = parse(accepts.body ?? (NOTHING as Rule<B>), call.body, invalidBody);
		practice.checkReferences(body as object);
		return handle({ ...call, query, body });
	};
	return { method, path, scope, run };
}

/** The record that the path names, which must belong to the patient or list in the path. */
export function target<Name extends TableName>(
	{ practice, params }: Pick<Call, 'practice' | 'params'>,
	table: Name,
): RowTypes[Name] {
	const row: RowTypes[Name] = practice.data[table].need(params.id);
	for (const owner of ['patient_id', 'list_id'] as const) {
		if (params[owner] && (row as Partial<Params>)[owner] !== params[owner]) {
			throw notFound(`No such record under this ${owner}: ${params.id}`, 'id');
		}
	}
	return row;
}

export const getRoute = <Name extends TableName>(
	path: string,
	scope: string,
	table: Name,
	view: View<RowTypes[Name]>,
): Route => route(`GET ${path}`, scope, {}, (call) => ok(view(target(call, table), call.practice)));

export function router(
	routes: Route[],
): (method: string, path: string) => { route: Route; params: Params } {
	const patterns = routes.map((candidate) => ({
		candidate,
		pattern: new RegExp(`^${candidate.path.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`),
	}));
	return (method, path) => {
		for (const { candidate, pattern } of patterns) {
			const match = candidate.method === method && pattern.exec(path);
			if (!match) continue;
			const params = { id: '', patient_id: '', list_id: '', booking_id: '', ...match.groups };
			return { route: candidate, params };
		}
		throw notFound(`No such endpoint: ${method} ${path}`);
	};
}
