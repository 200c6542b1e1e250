// What reading a list of fields gives, worked out from their declarations. So a field is declared
// once, and a name that no field has does not compile.

type SnakeCase<Name extends string> = Name extends `${infer First}${infer Rest}`
	? `${First extends Uppercase<First> ? `_${Lowercase<First>}` : First}${SnakeCase<Rest>}`
	: '';

type Parsed<F> = F extends { wire: { parse: (value: unknown) => infer Value } }
	? Value
	: F extends { type: 'options'; noDataExpression: true; options: Array<{ value: infer Choice }> }
		? Choice
		: F extends { type: infer Type extends keyof ByType }
			? ByType[Type]
			: string;

interface ByType {
	boolean: boolean;
	number: number;
	multiOptions: string[];
	json: Record<string, unknown>;
}

/** A top-level field that is always shown, and is never left out for being blank. */
type IsCertain<F> = F extends { displayOptions: object }
	? false
	: F extends { required: true } | { wire: { blankIsDefault: true } }
		? true
		: false;

interface Entry<F extends { name: string }, Value, Certain> {
	name: F['name'];
	key: F extends { wire: { key: infer Key } } ? Key : SnakeCase<F['name']>;
	value: Value | (F extends { wire: { clearable: true } } ? null : never);
	isLocal: F extends { wire: { local: true } } ? true : false;
	isCertain: Certain;
}

type Expanded<Fields> = {
	[Key in keyof Fields & string]-?: Entry<{ name: Key; wire: { key: Key } }, Fields[Key], false>;
}[keyof Fields & string];

/** One entry for each value that the fields can give. A field typed only as `Field` gives none. */
type Entries<F, IsTop = true> = F extends { name: infer Name extends string }
	? string extends Name
		? never
		: F extends { type: 'notice' }
			? never
			: F extends { type: 'collection'; options: Array<infer Child> }
				? Entries<Child, false>
				: F extends { type: 'fixedCollection'; options: Array<{ values: Array<infer Child> }> }
					? F extends { typeOptions: { multipleValues: true } }
						? Entry<F, Array<ValuesOf<Child[]>>, false>
						: Entries<Child, false>
					: F extends { wire: { expand: (...given: never[]) => infer Fields } }
						? Expanded<Fields>
						: Entry<F, Parsed<F>, IsTop extends true ? IsCertain<F> : false>
	: never;

type Shown = { name: string; key: unknown; value: unknown; isCertain: unknown };

type Keyed<E, By extends 'name' | 'key'> = {
	[
		Each in Extract<E, Shown> as Each['isCertain'] extends true ? Each[By] & string : never
	]: Each['value'];
} & {
	[
		Each in Extract<E, Shown> as Each['isCertain'] extends true ? never : Each[By] & string
	]?: Each['value'];
};

/** What goes to the API, under the API's names. */
export type ValuesOf<Fields extends unknown[]> = Keyed<
	Extract<Entries<Fields[number]>, { isLocal: false }>,
	'key'
>;

/** The `local` fields, under their parameter names. */
export type SettingsOf<Fields extends unknown[]> = Keyed<
	Extract<Entries<Fields[number]>, { isLocal: true }>,
	'name'
>;

/** Every field under its parameter name, as a trigger reads them. */
export type ParametersOf<Fields extends unknown[]> = Keyed<Entries<Fields[number]>, 'name'>;
