import type { INodeTypeDescription } from 'n8n-workflow';

import { name as PACKAGE } from '../../package.json';
import { fetchAndClose } from '../../sandbox/loopback';
import { isOurs } from '../../sandbox/n8n/editor';
import { itRunsEveryOperation } from '../support/everyOperation';
import { PICKER_CASES } from '../support/everyPicker';
import { rowsOf, step } from '../support/steps';
import type { Practice } from './support';
import { sharedN8n, STEP, usePractices } from './support';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

describe('every operation', () => {
	let practice: Practice;
	beforeAll(async () => {
		practice = await openPractice({ importMs: 0, scanMs: 0, reportMs: 0 });
	});

	itRunsEveryOperation(async (what, rows) =>
		(await practice.run(what, rows)).succeeded().items(STEP),
	);
});

describe('every picker', () => {
	let practice: Practice;
	beforeAll(async () => {
		practice = await openPractice();
	});

	it.each(PICKER_CASES)('%s', async (picker, form, filter, id) => {
		const { results } = await n8n.pick(practice.nodeOf(form), picker, { filter });

		expect(results.map(({ value }) => value)).toContain(id);
	});

	it('pages', async () => {
		const { clinic, nodeOf } = await openPractice({ empty: true });
		const ids = rowsOf(230).map(() => clinic.act.addPatient().id);
		const offered = [];
		let paginationToken;
		do {
			const page = await n8n.pick(nodeOf(step('patient.get')), 'searchPatients', {
				paginationToken,
			});
			offered.push(...page.results.map(({ value }) => value));
			paginationToken = page.paginationToken;
		} while (paginationToken);

		expect(offered.sort()).toEqual(ids.sort());
	});

	it('says why when it cannot answer', async () => {
		const { clinic, nodeOf } = await openPractice();
		clinic.faults.add({ kind: 'stall', times: 10 });

		await expect(n8n.pick(nodeOf(step('form.get')), 'searchForms')).rejects.toThrow(
			/did not answer within [1-5] s/,
		);
	});
});

it('gives each node its icons and categories, and each action node a tool', async () => {
	const get = (path) => fetchAndClose(`${n8n.url}/${path}`, { headers: { cookie: n8n.cookie } });
	const types = (await (await get('types/nodes.json')).json()) as INodeTypeDescription[];
	const ours = types.filter(({ name }) => isOurs({ type: name }));
	const tools = ours.filter(({ name }) => name.endsWith('Tool'));

	expect([ours.length - tools.length, tools.length]).toEqual([17, 9]);
	for (const { iconUrl, codex } of ours) {
		const icons = await Promise.all(Object.values(iconUrl).map(get));
		expect(icons.map(({ status }) => status)).toEqual([200, 200]);
		expect(codex.categories.length).toBeGreaterThan(0);
	}
});

it.each(['1.0.0', '2.0.0'])(
	"serves the preview of an operation's fields on version %s",
	async (version) => {
		const path = `schemas/${PACKAGE}.practiceBilling/${version}/invoice/getAll.json`;
		const response = await fetchAndClose(`${n8n.url}/${path}`, { headers: { cookie: n8n.cookie } });

		expect(await response.json()).toMatchObject({
			type: 'object',
			properties: { total_major: { type: 'number' }, booking_ids: { type: 'array' } },
		});
	},
);
