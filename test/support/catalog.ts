import type { INodeProperties, INodeType } from 'n8n-workflow';

import { operationOf } from '../../nodes/shared/actions/operation';
import type { Field } from '../../nodes/shared/fields/field';
import { childrenOf } from '../../nodes/shared/fields/field';
import { actionNodes } from './nodeTypes';

type Choices = Record<string, string | number | boolean>;

function isShown({ displayOptions }: INodeProperties, choices: Choices) {
	return Object.entries(choices).every(
		([name, value]) => displayOptions?.show?.[name]?.includes(value) ?? true,
	);
}

export function choicesOf(field: Field | undefined) {
	return (field?.options ?? []).filter((option) => 'value' in option);
}

/** The fields that can appear once these top-level choices are made. */
export function fieldsFor({ description }: INodeType, choices: Choices): Field[] {
	const shown = (fields) =>
		fields
			.filter((field) => isShown(field, choices))
			.map((field) => ({
				...field,
				...(field.options && { options: shown(field.options) }),
				...(field.values && { values: shown(field.values) }),
			}));
	return shown(
		description.properties.filter((field) => !field.isNodeSetting && !(field.name in choices)),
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

/** Every operation of every action node, as the editor would find it in one node version. */
export const operationsIn = (version: number) =>
	actionNodes.flatMap((node) =>
		choicesOf(node.description.properties[0]).flatMap(({ value }) => {
			const resource = String(value);
			const dropdown = fieldsFor(node, { resource }).find(({ name }) => name === 'operation');
			return choicesOf(dropdown).map((option) => {
				const { endpoint, simplify } = operationOf(option.routing);
				return {
					node,
					name: `${resource}.${option.value}`,
					endpoint: { ...endpoint, simplify },
					fields: fieldsFor(node, {
						resource,
						operation: String(option.value),
						'@version': version,
						'@tool': false,
					}),
				};
			});
		}),
	);

export const operations = operationsIn(2);
