import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

import ts from 'typescript';

const ROOT = join(__dirname, '..');
/** From the bottom up. Groups and the credential stand above them all. */
const LAYERS = [
	'values',
	'model',
	'coordination',
	'api',
	'verdicts',
	'lookup',
	'fields',
	'sheets',
	'testRuns',
	'jobs',
	'triggers',
	'actions',
];

const sources = new Map(
	['nodes', 'credentials']
		.flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((f) => `${top}/${f}`))
		.filter((file) => file.endsWith('.ts'))
		.map((file) => [file, readFileSync(join(ROOT, file), 'utf8')]),
);

/** Type-only imports count too. */
function importsOf(file: string) {
	return ts
		.preProcessFile(sources.get(file), true, true)
		.importedFiles.filter(({ fileName }) => fileName.startsWith('.') && !fileName.endsWith('.json'))
		.map(({ fileName }) => posix.join(file, '..', fileName.replace(/\.js$/, '')))
		.map((target) => (sources.has(`${target}.ts`) ? `${target}.ts` : `${target}/index.ts`));
}

const imports = new Map([...sources.keys()].map((file) => [file, importsOf(file)]));
const filesWith = (pattern: RegExp) =>
	[...sources].filter(([, text]) => pattern.test(text)).map(([file]) => file);

describe('imports', () => {
	const folderOf = (file) => /^(?:nodes\/(?:shared\/)?)?(\w+)/.exec(file)[1];
	const rank = (file) => [...LAYERS, folderOf(file)].indexOf(folderOf(file));

	it('point only downwards, and never at another group', () => {
		const upwards = [...imports].flatMap(([file, targets]) =>
			targets
				.filter((target) => folderOf(target) !== folderOf(file) && rank(target) >= rank(file))
				.map((target) => `${file} → ${target}`),
		);

		expect(imports.get('credentials/PracticePlatformOAuth2Api.credentials.ts')).not.toEqual([]);
		expect([...imports.values()].flat().filter((target) => !sources.has(target))).toEqual([]);
		expect(upwards).toEqual([]);
	});

	it("show a group the triggers' sources and rules, and nothing of their reader", () => {
		const reaching = [...imports].filter(([, targets]) =>
			targets.some((target) => target.includes('triggers/feeds/')),
		);

		expect(new Set(reaching.map(([file]) => folderOf(file)))).toEqual(new Set(['triggers']));
	});

	it('form no cycle', () => {
		const reaches = (file: string) => {
			const reached = new Set(imports.get(file));
			for (const each of reached) imports.get(each)?.forEach((target) => reached.add(target));
			return reached;
		};
		const inCycle = [...imports.keys()].filter((file) => reaches(file).has(file));

		expect(inCycle).toEqual([]);
	});
});

it("names the API's paths and scopes in one file", () => {
	expect(filesWith(/\/v1\/\w|\/oauth\/|['"`]\w+\.(read|create|cancel|search)['"`]/)).toEqual([
		'nodes/shared/model/api.ts',
	]);
});

it("loads the host's modules in one file, which alone has a lint exception", () => {
	expect(filesWith(/require\.main|eslint-disable|@ts-(ignore|expect-error|nocheck)/)).toEqual([
		'nodes/shared/coordination/host.ts',
	]);
});
