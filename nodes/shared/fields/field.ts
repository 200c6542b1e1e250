import type { IDataObject, INodeProperties, INodePropertyOptions } from 'n8n-workflow';

/** How sure the package is that the API takes a field. `docs/operations.md` explains each grade. */
export type Grade = 'specified' | 'reported' | 'inferred';

/** How a field's value reaches the API, where its name and type do not already say. */
export interface Wire {
	/** The API's name for it; by default the parameter's name in snake_case. */
	key?: string;
	/** By default the parser for its editor type. */
	parse?: (value: unknown) => unknown;
	/** In place of `parse`, for a value that sets several API fields. It sees its raw siblings. */
	expand?: (value: unknown, siblings: Record<string, unknown>) => IDataObject;
	/** It steers the node and is not sent. */
	local?: true;
	/** A filter that names someone. Blank, it is refused, since leaving it out would list everyone. */
	identifies?: true;
	/** A blank counts as its default, since leaving it out would not be the safe choice. */
	blankIsDefault?: true;
	/** The API reads it as HTML. */
	html?: true;
	/** An update may set it to null. */
	clearable?: true;
	/** By default the grade of its operation. */
	grade?: Grade;
}

export interface FieldGroup {
	displayName: string;
	name: string;
	values: Field[];
}

export interface Field extends Omit<INodeProperties, 'options'> {
	options?: Array<INodePropertyOptions | Field | FieldGroup>;
	wire?: Wire;
}

export function apiKey({ name, wire }: Field): string {
	return wire?.key ?? name.replace(/[A-Z]|\d+/g, (start) => `_${start.toLowerCase()}`);
}

/** The fields inside a collection or a sub-form. */
export function childrenOf({ options = [] }: Field): Field[] {
	return options.flatMap((option) => {
		if ('values' in option) return option.values;
		return 'type' in option ? [option] : [];
	});
}

export function required(field: Field): Field {
	return { ...field, required: true };
}

export function graded(grade: Grade, field: Field): Field {
	return { ...field, wire: { ...field.wire, grade } };
}

export function clearable(field: Field): Field {
	return { ...field, wire: { ...field.wire, clearable: true } };
}

/** Shows the fields only while the parameter `name` has one of `values`. */
export function shownWhen(name: string, values: string[], ...fields: Field[]): Field[] {
	return fields.map((field) => ({
		...field,
		displayOptions: {
			...field.displayOptions,
			show: { [name]: values, ...field.displayOptions?.show },
		},
	}));
}

export function forOperations(operations: string[], ...fields: Field[]): Field[] {
	return shownWhen('operation', operations, ...fields);
}

/** n8n lists a collection's fields in the order given, and users look them up by label. */
export function alphabetical(...fields: Field[]): Field[] {
	return fields.sort((a, b) => a.displayName.localeCompare(b.displayName, 'en'));
}
