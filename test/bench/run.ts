import { cpus, totalmem } from 'node:os';

import { RELEASE } from '../../sandbox/n8n/release';
import { sharedN8n } from '../e2e/support';
import globalSetup from '../e2e/support/globalSetup';
import globalTeardown from '../e2e/support/globalTeardown';
import { CASES } from './cases';
import { benchTriggers } from './triggers';

/** A long simulation, which needs no n8n and runs only when it is named. */
const TRIGGERS = 'triggers';

async function benchInN8n(names: string[]) {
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

const ALL = [...Object.keys(CASES), TRIGGERS];

async function bench(names: string[]) {
	const unknown = names.find((name) => !ALL.includes(name));
	if (unknown) throw new Error(`No case "${unknown}". Use: ${ALL.join(', ')}`);

	const inN8n = names.filter((name) => name !== TRIGGERS);
	if (inN8n.length > 0) await benchInN8n(inN8n);
	if (names.includes(TRIGGERS)) await benchTriggers();
}

const chosen = process.argv.slice(2);
bench(chosen.length > 0 ? chosen : Object.keys(CASES)).catch((error) => {
	console.error(error);
	process.exitCode = 1;
});
