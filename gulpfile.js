const { mkdir, readdir, readFile, rm, writeFile } = require('node:fs/promises');
const { basename, dirname, join } = require('node:path');
const { build } = require('esbuild');
const { dest, src } = require('gulp');

exports.clean = () => rm('dist', { recursive: true, force: true });

// tsc emits only code; n8n also reads each node's icons and codex file from dist/.
exports.icons = () =>
	src(['icons/*.svg', 'nodes/**/*.node.json'], { base: '.', encoding: false }).pipe(dest('dist'));

function schemaOf(outline) {
	if (typeof outline === 'string') return outline === 'any' ? {} : { type: outline };
	if (Array.isArray(outline)) return { type: 'array', items: schemaOf(outline[0] ?? 'any') };
	const properties = Object.entries(outline).map(([key, each]) => [key, schemaOf(each)]);
	return { type: 'object', properties: Object.fromEntries(properties) };
}

// The editor previews an operation's fields from a JSON Schema, which n8n looks for beside the node
// under its exact version.
exports.schemas = async () => {
	const files = await readdir('nodes', { recursive: true });
	for (const file of files.filter((each) => basename(each) === 'outputs.json')) {
		const outlines = JSON.parse(await readFile(join('nodes', file), 'utf8'));
		for (const [name, outline] of Object.entries(outlines)) {
			const [resource, operation] = name.split('.');
			for (const version of ['v1.0.0', 'v2.0.0']) {
				const folder = join('dist/nodes', dirname(file), '__schema__', version, resource);
				await mkdir(folder, { recursive: true });
				await writeFile(join(folder, `${operation}.json`), JSON.stringify(schemaOf(outline)));
			}
		}
	}
};

async function licensesOf(folder) {
	const { name, version } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
	const files = (await readdir(folder)).filter((file) => file.startsWith('LICENSE'));
	const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
	return [`===== ${name} ${version} =====`, ...texts].join('\n\n');
}

// The package may install nothing beside itself, so each *.bundle.js takes in the library that it
// exports. The other files stay apart, so that all nodes share one copy of tokens and pacers.
exports.libraries = async () => {
	const { metafile } = await build({
		entryPoints: ['dist/**/*.bundle.js'],
		outbase: 'dist',
		outdir: 'dist',
		allowOverwrite: true,
		bundle: true,
		minify: true,
		drop: ['console'],
		metafile: true,
		platform: 'node',
		target: 'node20',
	});
	const folders = Object.keys(metafile.inputs).flatMap(
		(path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
	);
	const licenses = await Promise.all([...new Set(folders)].map(licensesOf));
	await writeFile('dist/THIRD_PARTY_LICENSES.txt', licenses.join('\n\n'));
};
