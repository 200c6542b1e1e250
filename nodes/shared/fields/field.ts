import type {
	IDataObject,
	IDisplayOptions,
	INodeProperties,
	INodePropertyOptions,
} from 'n8n-workflow';

import type { Picker } from '../lookup/picker';
import type { Grade } from '../model/endpoint';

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
	/** It is optional, but once added it must have a value, since leaving it out would go unnoticed. */
	neverBlank?: true;
	/** A blank name counts as no value, since the operation's own check knows when it needs one. */
	mayHaveNoName?: true;
	/** A blank counts as its default, since leaving it out would not be the safe choice. */
	blankIsDefault?: true;
	/** The API reads it as HTML, or may do. */
	html?: true | 'perhaps';
	/** An update may set it to null. */
	clearable?: true;
	/** Added to the advice when its value is refused, or the API does not find the record. */
	advice?: string;
	/** The Find operation, such as "Lead > Find", that may have left it empty. */
	foundBy?: string;
	/** What to do if the API does not know the field. */
	ifRefused?: string;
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
	/** What fills a locator's list. */
	picker?: Picker;
}

/** Keeps a declaration's own type, from which `reading.ts` works out that of its value. */
export function field<const F extends Field>(declared: F): F {
	return declared;
}

export function fields<const F extends Field[]>(...declared: F): F {
	return declared;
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

export function required<const F extends Field>(field: F): F & { required: true } {
	return { ...field, required: true };
}

export function graded<const F extends Field>(grade: Grade, field: F): F {
	return { ...field, wire: { ...field.wire, grade } };
}

export function clearable<const F extends Field>(field: F): F & { wire: { clearable: true } } {
	return { ...field, wire: { ...field.wire, clearable: true } };
}

/** Shows the fields only while the parameter `name` has one of `values`. */
export function shownWhen<const F extends Field[]>(
	name: string,
	values: Array<string | number | boolean>,
	...fields: F
): Array<F[number] & { displayOptions: object }> {
	return fields.map((field) => ({
		...field,
		displayOptions: {
			...field.displayOptions,
			show: { [name]: values, ...field.displayOptions?.show },
		},
	}));
}

/** Hides the fields, so that they are not read either, while a parameter meets a condition. */
export function hiddenWhen<const F extends Field[]>(
	hide: IDisplayOptions['hide'],
	...fields: F
): Array<F[number] & { displayOptions: object }> {
	return fields.map((field) => ({
		...field,
		displayOptions: { ...field.displayOptions, hide: { ...field.displayOptions?.hide, ...hide } },
	}));
}

/** n8n lists a collection's fields in the order given, and users look them up by label. */
export function alphabetical<F extends Field>(...fields: F[]): F[] {
	return fields.sort((a, b) => a.displayName.localeCompare(b.displayName, 'en'));
}
