import type { INodeType } from 'n8n-workflow';

import type { Field } from '../../../nodes/shared/fields/field';
import { apiKey, childrenOf } from '../../../nodes/shared/fields/field';
import { choicesOf, fieldsFor, leaves, operations } from '../catalog';
import { actionNodes, packageNodes } from '../nodeTypes';

type Operation = (typeof operations)[number];

/** The page says once which operations and events have these. */
const COMMON = [
	'dryRun',
	'extraFields',
	'extraQuery',
	'idempotencyKey',
	'maxRequests',
	'requestOptions',
];

const distinct = (texts: string[]) => [...new Set(texts)].join(', ');
const starred = (text: string, { required }: Field) => (required ? `${text}\\*` : text);
const operationsOf = (node: INodeType) => operations.filter((each) => each.node === node);

function tableFor(nodes: INodeType[], headings: string[], rowsOf: (node: INodeType) => string[][]) {
	return nodes
		.map((node) => {
			const rows = [headings, headings.map(() => '---'), ...rowsOf(node)];
			const lines = rows.map((cells) => `| ${cells.join(' | ')} |\n`);
			return `### ${node.description.displayName}\n\n${lines.join('')}`;
		})
		.join('\n');
}

function labelsOf(fields: Field[]): string {
	return distinct(
		fields
			.filter(({ type, name }) => type !== 'notice' && !COMMON.includes(name))
			// A field that is shown only where it was saved cannot be added.
			.filter(({ name, displayOptions }) => !displayOptions?.show?.[name])
			.map((field) => {
				const inside = labelsOf(childrenOf(field));
				return inside ? `${field.displayName} (${inside})` : starred(field.displayName, field);
			}),
	);
}

/** The fields in the open, and then each collection on a line of its own. */
function formOf(fields: Field[]) {
	const collections = fields
		.filter(({ type }) => type === 'collection')
		.map((field) => [field.displayName, labelsOf(childrenOf(field))])
		.filter(([, labels]) => labels)
		.map(([name, labels]) => `**${name}:** ${labels}`);
	const open = labelsOf(fields.filter(({ type }) => type !== 'collection'));
	return [open, ...new Set(collections)].filter(Boolean).join('<br>');
}

export function labelOf({ node, name }: Operation) {
	const [resource, operation] = name.split('.');
	const dropdown = fieldsFor(node, { resource }).find((field) => field.name === 'operation');
	const labelIn = (field, chosen) => choicesOf(field).find(({ value }) => value === chosen).name;
	return `${labelIn(node.description.properties[0], resource)} > ${labelIn(dropdown, operation)}`;
}

export const operationTables = () =>
	tableFor(actionNodes, ['Operation', 'Scope', 'Fields'], (node) =>
		operationsOf(node).map((operation) => [
			labelOf(operation),
			operation.endpoint.scope ? `\`${operation.endpoint.scope}\`` : '',
			formOf(operation.fields),
		]),
	);

export const triggerNodes = packageNodes.filter((node) => node.poll);

export const eventsOf = ({ description }: INodeType) =>
	choicesOf(description.properties.find(({ name }) => name === 'event'));

export const eventTables = () =>
	tableFor(triggerNodes, ['Event', 'Fields'], (node) =>
		eventsOf(node).map(({ name, value }) => [name, formOf(fieldsFor(node, { event: value }))]),
	);

function fieldsByGrade({ endpoint, fields }: Operation) {
	const sent = leaves(fields)
		.filter(({ path, field }) => !field.wire?.local && !path.endsWith('fieldsToClear'))
		.map(({ field }) => field);
	const gradeOf = (field: Field) =>
		endpoint.path.includes(`:${apiKey(field)}`)
			? 'specified'
			: (field.wire?.grade ?? endpoint.grade);
	return ['specified', 'reported', 'inferred']
		.map((grade) => [grade, sent.filter((field) => gradeOf(field) === grade)] as const)
		.filter(([, graded]) => graded.length > 0)
		.map(
			([grade, graded]) =>
				`**${grade}:** ${distinct(graded.map((field) => starred(`\`${field.name}\``, field)))}`,
		)
		.join('<br>');
}

export const gradeTables = () =>
	tableFor(actionNodes, ['Operation', 'Request', 'Fields'], (node) =>
		operationsOf(node).map((operation) => [
			`\`${operation.name}\``,
			`\`${operation.endpoint.method} ${operation.endpoint.path}\``,
			fieldsByGrade(operation),
		]),
	);
