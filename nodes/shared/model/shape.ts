import type { GenericValue, IDataObject } from 'n8n-workflow';

import { isRecord } from './json';

/** Checks one value of a reply. It gives the value back, or null where that is of another type. */
export type Shape<T> = (value: unknown) => T | null;

export type TypeOf<S> = S extends Shape<infer T> ? T : never;

type Shapes = Record<string, Shape<unknown>>;

/** Every field may be null or missing, since most replies are only partly specified. */
type Fields<S extends Shapes> = { [Key in keyof S]?: ReturnType<S[Key]> };

/** What a shape asks of a value, so that a reply can be compared with it field by field. */
export interface Outline {
	fields?: Shapes;
	entry?: Shape<unknown>;
	/** The code does without it, since the API may say the same in another way or not at all. */
	isOptional?: true;
	/** A record needs only one of these fields. */
	alternatives?: string[];
}

const outlines = new WeakMap<Shape<unknown>, Outline>();
const originals = new WeakMap<object, IDataObject>();

export const text: Shape<string> = (value) => (typeof value === 'string' ? value : null);
export const number: Shape<number> = (value) => (typeof value === 'number' ? value : null);
export const flag: Shape<boolean> = (value) => (typeof value === 'boolean' ? value : null);
/** A field whose type is not specified. */
export const anything: Shape<GenericValue> = (value) => value as GenericValue;

export function outlineOf(shape: Shape<unknown>): Outline {
	return outlines.get(shape) ?? {};
}

function outlined<T>(outline: Outline, shape: Shape<T>): Shape<T> {
	outlines.set(shape, outline);
	return shape;
}

function marked<S extends Shapes>(shapes: S, mark: Outline): S {
	const copies = Object.entries(shapes).map(([key, shape]) => [
		key,
		outlined({ ...outlineOf(shape), ...mark }, (value) => shape(value)),
	]);
	return Object.fromEntries(copies) as S;
}

/** Fields whose absence is no fault of the API. */
export function optional<S extends Shapes>(shapes: S): S {
	return marked(shapes, { isOptional: true });
}

export function anyOf<S extends Shapes>(shapes: S): S {
	return marked(shapes, { alternatives: Object.keys(shapes) });
}

export function arrayOf<T>(entry: Shape<T>): Shape<T[]> {
	return outlined({ entry }, (value) => {
		if (!Array.isArray(value)) return null;
		const entries = value.map(entry).filter((each) => each !== null);
		const isIntact = value.every((each, index) => each === entries[index]);
		return isIntact ? (value as T[]) : entries;
	});
}

function amended<T extends object>(record: IDataObject, changes: object): T {
	const copy = { ...record, ...changes };
	originals.set(copy, asSent(record));
	return copy as T;
}

/** An object with these fields. Any others pass through. */
export function object<S extends Shapes>(shapes: S): Shape<Fields<S>> {
	const declared = Object.entries(shapes);
	return outlined({ fields: shapes }, (value) => {
		if (!isRecord(value)) return null;
		let changes: Record<string, unknown> | undefined;
		for (const [key, shape] of declared) {
			const checked = value[key] === undefined ? undefined : shape(value[key]);
			if (checked !== value[key]) (changes ??= {})[key] = checked;
		}
		return changes ? amended(value, changes) : (value as Fields<S>);
	});
}

const COMMON = { ...optional({ object: text }), created_at: text, updated_at: text };

/** One of the API's resources. Its id is empty where the reply held none. */
export function resource<S extends Shapes>(
	shapes: S,
): Shape<{ id: string } & Fields<S & typeof COMMON>> {
	const check = object({ ...COMMON, ...shapes });
	return outlined<never>({ fields: { id: text, ...COMMON, ...shapes } }, (value) => {
		const record = check(value) as IDataObject | null;
		if (!record) return null;
		return (typeof record.id === 'string' ? record : amended(record, { id: '' })) as never;
	});
}

/** A checked record as the API sent it, with any value that its check hid from the code. */
export function asSent(record: object): IDataObject {
	return originals.get(record) ?? (record as IDataObject);
}

/** A record with fields of this package's own, which its raw output shows too. */
export function extended<R extends object>(record: R, additions: Partial<R>): R {
	const copy = { ...record, ...additions };
	originals.set(copy, { ...asSent(record), ...additions });
	return copy;
}

/** The named fields of a record. Like the API, it gives null for one that has no value. */
export function pick<R extends object>(record: R, ...keys: Array<keyof R & string>): IDataObject {
	const sent = asSent(record);
	return Object.fromEntries(keys.map((key) => [key, sent[key] ?? null]));
}
