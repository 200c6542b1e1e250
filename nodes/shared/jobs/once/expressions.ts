import type * as Library from './acorn.bundle';
import type { AnyNode, MemberExpression } from './acorn.bundle';

const SOME_TIME_MS = Date.UTC(2000, 0, 1);
const SOME_TIME = `DateTime.fromMillis(${SOME_TIME_MS})`;

/** What gives another value at each try, and a constant of its kind. */
const NAME_STAND_INS = new Map([
	['$now', SOME_TIME],
	['$today', SOME_TIME],
	['$execution', "({ id: '0' })"],
	['$executionId', "'0'"],
	['$resumeWebhookUrl', "'0'"],
]);
const CALL_STAND_INS = new Map([
	['Date', `(new Date(${SOME_TIME_MS}))`],
	['Date.now', `(${SOME_TIME_MS})`],
	['DateTime.now', SOME_TIME],
	['DateTime.local', SOME_TIME],
	['DateTime.utc', SOME_TIME],
]);

/** Automatic keys are made by this list, so a change to it gives waiting retries other keys. */
const CHANGEABLE_NAMES = [...NAME_STAND_INS.keys(), 'Date', 'DateTime'];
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

function callsChangeableMethod(node: AnyNode): boolean {
	if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return false;
	return CHANGEABLE_METHODS.includes(propertyOf(node.callee) as string);
}

function isChangeable(node: AnyNode): boolean {
	if (node.type === 'Identifier') return CHANGEABLE_NAMES.includes(node.name);
	return callsChangeableMethod(node) || (!isCustomData(node) && partsOf(node).some(isChangeable));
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

function changeableTree(code: string): AnyNode | undefined {
	const isSuspect = [...CHANGEABLE_NAMES, ...CHANGEABLE_METHODS].some((word) =>
		code.includes(word),
	);
	const tree = isSuspect ? parse(code) : undefined;
	return tree && isChangeable(tree) ? tree : undefined;
}

/** If an expression may read the clock or chance, the code of all else that it reads. */
export function lastingPartsOf(code: string): string[] | undefined {
	const tree = changeableTree(code);
	return tree && lastingReads(tree).map(({ start, end }) => code.slice(start, end));
}

/** Such as `Date.now`, for a call that is given no date of its own. */
function undatedCall(node: AnyNode): string | undefined {
	if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined;
	if (node.arguments.some(({ type }) => type !== 'ObjectExpression')) return undefined;
	const { callee } = node;
	if (callee.type === 'Identifier') return callee.name;
	if (callee.type !== 'MemberExpression' || callee.object.type !== 'Identifier') return undefined;
	return `${callee.object.name}.${String(propertyOf(callee))}`;
}

function standInFor(node: AnyNode): string | undefined {
	if (node.type === 'Identifier') return NAME_STAND_INS.get(node.name);
	return callsChangeableMethod(node) ? '(0)' : CALL_STAND_INS.get(undatedCall(node) ?? '');
}

function standInsIn(node: AnyNode): Array<[AnyNode, string]> {
	const standIn = standInFor(node);
	if (standIn) return [[node, standIn]];
	return isCustomData(node) ? [] : partsOf(node).flatMap(standInsIn);
}

/** The code with a constant wherever it reads the clock or chance. */
export function frozen(code: string): string {
	const tree = changeableTree(code);
	return (tree ? standInsIn(tree) : [])
		.sort(([a], [b]) => b.start - a.start)
		.reduce(
			(text, [{ start, end }, fixed]) => text.slice(0, start) + fixed + text.slice(end),
			code,
		);
}
