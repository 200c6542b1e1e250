import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import manifest from '../package.json';
import { leaves, operations } from './support/catalog';
import { actionNodes, PACKAGE, packageNodes } from './support/nodeTypes';

const ROOT = join(__dirname, '..');
const named = (nodes) => nodes.map((node) => [node.description.name, node]);

describe.each(named(packageNodes))('%s', (name, node) => {
	const source = join(ROOT, manifest.n8n.nodes[packageNodes.indexOf(node)].replace('dist/', ''));

	it('has a codex file, and a light and a dark icon', () => {
		const icons = [node.description.icon.light, node.description.icon.dark].map((icon) =>
			join(source, '..', icon.replace('file:', '')),
		);

		expect(JSON.parse(readFileSync(`${source}on`, 'utf8')).node).toBe(`${PACKAGE}.${name}`);
		expect(new Set(icons.filter(existsSync)).size).toBe(2);
	});

	it('has every picker that its fields name', () => {
		const wanted = leaves(node.description.properties).flatMap(({ field }) =>
			(field.modes ?? []).flatMap((mode) => mode.typeOptions?.searchListMethod ?? []),
		);
		expect(Object.keys(node.methods?.listSearch ?? {})).toEqual(expect.arrayContaining(wanted));
	});
});

it.each(named(actionNodes))('%s is declarative and usable as an AI tool', (_, node) => {
	expect(node.execute).toBeUndefined();
	expect(node.description).toMatchObject({ usableAsTool: true, requestDefaults: {} });
});

describe('every operation', () => {
	const failing = (isWrong) => operations.filter(isWrong).map(({ name }) => name);
	const pathsOf = ({ fields }) => leaves(fields).map(({ path }) => path);

	it('declares each parameter once', () => {
		expect(failing((each) => new Set(pathsOf(each)).size !== pathsOf(each).length)).toEqual([]);
	});

	// An import takes its values from a sheet, and looks its rows up in place of a key.
	const isImport = ({ name }) => name.endsWith('.import');

	it('opens with a field to fill in, unless it only reads', () => {
		const isShown = ({ type, wire, default: added }) =>
			type === 'collection' ? Object.keys(added).length > 0 : type !== 'notice' && !wire?.local;
		expect(
			failing(
				(each) => each.endpoint.method !== 'GET' && !isImport(each) && !each.fields.some(isShown),
			),
		).toEqual([]);
	});

	it('that writes a body takes extra fields and an idempotency key', () => {
		const hasBody = ({ endpoint }) =>
			['POST', 'PATCH'].includes(endpoint.method) && endpoint.path.startsWith('/v1');
		const hasBoth = (each) =>
			['options.extraFields', 'options.idempotencyKey'].every((path) =>
				pathsOf(each).includes(path),
			);
		// These make several kinds of write, and a second run finds nothing left to do.
		const isExempt = (each) =>
			isImport(each) || ['booking.clearDiary', 'listMember.set'].includes(each.name);
		expect(failing((each) => hasBody(each) && !isExempt(each) && !hasBoth(each))).toEqual([]);
	});

	it('that lists takes a limit and an extra query', () => {
		const hasAll = (each) =>
			['returnAll', 'limit', 'options.extraQuery'].every((path) => pathsOf(each).includes(path));
		expect(failing((each) => /getAll|search/.test(each.name) && !hasAll(each))).toEqual([]);
	});

	it('shows Simplify exactly where it has an effect', () => {
		expect(
			failing((each) => Boolean(each.endpoint.simplify) !== pathsOf(each).includes('simplify')),
		).toEqual([]);
	});
});
