import type { INodeProperties, INodeType } from 'n8n-workflow';

import type { Field } from './field';
import { childrenOf, shownWhen } from './field';

function descendants(fields: Field[]): Field[] {
	return fields.flatMap((field) => [field, ...descendants(childrenOf(field))]);
}

/**
 * The fields of each choice of a dropdown, shown with that choice. Choices share a field that they
 * have in common, since n8n evaluates every top-level property for each item, shown or not.
 */
export function propertiesByChoice(
	dropdown: string,
	choices: Array<[choice: string, fields: Field[]]>,
): INodeProperties[] {
	const merged: Array<{ field: Field; looks: string; choices: string[] }> = [];
	for (const [choice, fields] of choices) {
		// Each choice's fields stay in their own order.
		let next = 0;
		for (const field of fields) {
			const looks = JSON.stringify(field);
			const known = merged.slice(next).find((each) => each.looks === looks);
			const entry = known ?? { field, looks, choices: [] };
			if (!known) merged.splice(next, 0, entry);
			entry.choices.push(choice);
			next = merged.indexOf(entry) + 1;
		}
	}
	return merged.flatMap((entry) => shownWhen(dropdown, entry.choices, entry.field));
}

/** The pickers that a node's locators name. */
export function methodsFor(fields: Field[]): NonNullable<INodeType['methods']> {
	const pickers = descendants(fields).flatMap(({ picker }) => picker ?? []);
	return { listSearch: Object.fromEntries(pickers.map(({ method, search }) => [method, search])) };
}
