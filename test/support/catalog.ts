import type { INodeProperties, INodeType } from 'n8n-workflow';

import type { Field } from '../../nodes/shared/fields/field';
import { childrenOf } from '../../nodes/shared/fields/field';
import type { OperationRouting } from '../../nodes/shared/routing/operation';
import { actionNodes } from './nodeTypes';

function isShown({ displayOptions }: INodeProperties, choices: Record<string, string>) {
	return Object.entries(choices).every(
		([name, value]) => displayOptions?.show?.[name]?.includes(value) ?? true,
	);
}

export function choicesOf(field: Field | undefined) {
	return (field?.options ?? []).filter((option) => 'value' in option);
}

/** The fields that can appear once these top-level choices are made. */
export function fieldsFor({ description }: INodeType, choices: Record<string, string>): Field[] {
	return description.properties.filter(
		(field) => !(field.name in choices) && isShown(field, choices),
	);
}

/** Each field that holds a value, under its dotted path. */
export function leaves(fields: Field[], prefix = ''): Array<{ path: string; field: Field }> {
	return fields.flatMap((field) => {
		if (field.type === 'notice') return [];
		const group = field.type === 'fixedCollection' ? `${field.options[0].name}.` : '';
		const children = leaves(childrenOf(field), `${prefix}${field.name}.${group}`);
		return children.length > 0 ? children : [{ path: prefix + field.name, field }];
	});
}

/** Every operation of every action node, as the editor would find it. */
export const operations = actionNodes.flatMap((node) =>
	choicesOf(node.description.properties[0]).flatMap(({ value }) => {
		const resource = String(value);
		const dropdown = fieldsFor(node, { resource }).find(({ name }) => name === 'operation');
		return choicesOf(dropdown).map((option) => ({
			node,
			name: `${resource}.${option.value}`,
			endpoint: (option.routing as OperationRouting).operation,
			fields: fieldsFor(node, { resource, operation: String(option.value) }),
		}));
	}),
);
