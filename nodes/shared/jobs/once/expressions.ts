import type * as Library from './acorn.bundle';
import type { AnyNode, MemberExpression } from './acorn.bundle';

/** What gives another value at each try. */
const CHANGEABLE_NAMES = [
	'$now',
	'$today',
	'$execution',
	'$executionId',
	'$resumeWebhookUrl',
	'Date',
	'DateTime',
];
const CHANGEABLE_METHODS = [
	'random',
	'randomItem',
	'diffNow',
	'diffToNow',
	'isInLast',
	'toRelative',
	'toRelativeCalendar',
];

/** What reads a value, as `$json.name` and `$('Sheet').first().json['Due date'].trim()` do. */
const READS = ['Identifier', 'MemberExpression', 'CallExpression', 'ChainExpression'];

function parse(code: string): AnyNode | undefined {
	// Loaded at first use, since n8n loads every node at start-up whether or not it runs.
	const { parseExpressionAt } = require('./acorn.bundle') as typeof Library;
	try {
		return parseExpressionAt(code, 0, { ecmaVersion: 'latest' });
	} catch {
		// n8n cannot run it either, and says so if its field is in use.
		return undefined;
	}
}

function propertyOf({ computed, property }: MemberExpression): unknown {
	if (property.type === 'Literal') return property.value;
	return !computed && property.type === 'Identifier' ? property.name : undefined;
}

/** The parts that have a value of their own, which a property's name and a method do not. */
function partsOf(node: AnyNode): AnyNode[] {
	if (node.type === 'MemberExpression' && !node.computed) return [node.object];
	if (node.type === 'Property' && !node.computed) return [node.value];
	if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
		return [...partsOf(node.callee), ...node.arguments];
	}
	return (Object.values(node) as unknown[])
		.flat()
		.filter((part): part is AnyNode => typeof (part as AnyNode | null)?.type === 'string');
}

/** `$execution.customData` holds what the workflow put there. */
function isCustomData(node: AnyNode): boolean {
	if (node.type !== 'MemberExpression' || node.object.type !== 'Identifier') return false;
	return node.object.name === '$execution' && propertyOf(node) === 'customData';
}

function isChangeable(node: AnyNode): boolean {
	if (node.type === 'Identifier') return CHANGEABLE_NAMES.includes(node.name);
	const isMethod = node.type === 'CallExpression' && node.callee.type === 'MemberExpression';
	const method = isMethod && propertyOf(node.callee as MemberExpression);
	if (CHANGEABLE_METHODS.includes(method as string)) return true;
	return !isCustomData(node) && partsOf(node).some(isChangeable);
}

function namesIn(node: AnyNode): string[] {
	return node.type === 'Identifier' ? [node.name] : partsOf(node).flatMap(namesIn);
}

/** Any name but n8n's own may be a variable of the expression, and mean nothing outside it. */
function lastingReads(node: AnyNode): AnyNode[] {
	const names = namesIn(node);
	const standsAlone = names.length > 0 && names.every((name) => name.startsWith('$'));
	if (standsAlone && READS.includes(node.type) && !isChangeable(node)) return [node];
	// Such as `$(name)`: a function has no value to compare, so its arguments serve.
	const isFunction = node.type === 'CallExpression' && node.callee.type === 'Identifier';
	return (isFunction ? node.arguments : partsOf(node)).flatMap(lastingReads);
}

/** If an expression reads the clock or chance, the code of all else that it reads. */
export function lastingPartsOf(code: string): string[] | undefined {
	const isSuspect = [...CHANGEABLE_NAMES, ...CHANGEABLE_METHODS].some((word) =>
		code.includes(word),
	);
	const tree = isSuspect ? parse(code) : undefined;
	if (!tree || !isChangeable(tree)) return undefined;
	return lastingReads(tree).map(({ start, end }) => code.slice(start, end));
}
