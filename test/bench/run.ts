import { cpus, totalmem } from 'node:os';

import { RELEASE } from '../../sandbox/n8n/release';
import { sharedN8n } from '../e2e/support';
import globalSetup from '../e2e/support/globalSetup';
import globalTeardown from '../e2e/support/globalTeardown';
import { CASES } from './cases';

async function bench(names: string[]) {
	const unknown = names.find((name) => !Object.hasOwn(CASES, name));
	if (unknown) throw new Error(`No case "${unknown}". Use: ${Object.keys(CASES).join(', ')}`);

	await globalSetup();
	const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
	console.log(`\nn8n ${RELEASE.version}, Node ${process.versions.node}, ${machine}\n`);
	console.log('| Work | HTTP Request node | This package | Target | Met |');
	console.log('| --- | --- | --- | --- | --- |');
	try {
		for (const name of names) {
			for (const { work, builtIn, ours, target, isMet } of await CASES[name](sharedN8n())) {
				console.log(`| ${work} | ${builtIn} | ${ours} | ${target} | ${isMet ? 'yes' : '**no**'} |`);
			}
		}
	} finally {
		await globalTeardown();
	}
}

const chosen = process.argv.slice(2);
bench(chosen.length > 0 ? chosen : Object.keys(CASES)).catch((error) => {
	console.error(error);
	process.exitCode = 1;
});
