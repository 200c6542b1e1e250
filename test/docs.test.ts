import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { SEED } from '../sandbox/clinic';
import { tryOut } from './shared/testRuns/editor';
import { CASES } from './shared/triggers/cases';
import { useTriggers } from './shared/triggers/useTriggers';
import { operations } from './support/catalog';
import { assumptionTables } from './support/docs/assumptions';
import type { Example } from './support/docs/examples';
import { eventExample, exampleSections, RECORDS } from './support/docs/examples';
import { anchorOf, expectGenerated, PAGES, readPage, ROOT } from './support/docs/pages';
import {
	eventsOf,
	eventTables,
	gradeTables,
	labelOf,
	operationTables,
	triggerNodes,
} from './support/docs/tables';
import { actionNodes } from './support/nodeTypes';
import { byId, step } from './support/steps';
import { useClinic } from './support/useClinic';

const events = triggerNodes.flatMap(eventsOf);

describe('the generated pages (UPDATE=1 rewrites them)', () => {
	it.each([
		['docs/reference/operations.md', operationTables],
		['docs/reference/trigger-fields.md', eventTables],
		['docs/maintainers/grades.md', gradeTables],
		['docs/maintainers/assumptions.md', assumptionTables],
	])('%s has every field', (page, tables) => {
		expectGenerated(page, tables());
	});

	const records: Example[] = [];

	it('shows each kind of record with the keys that a run gives', async () => {
		const { clinic, run } = await useClinic({ rateLimits: false });
		clinic.act.addTask({});
		for (const [heading, name, parameters] of RECORDS) {
			const { error, items } = await run(step(name, parameters));
			expect([name, error?.message, items.length > 0]).toEqual([name, undefined, true]);
			const label = labelOf(operations.find((operation) => operation.name === name));
			records.push({ heading, lead: `From **${label}**:`, json: items[0].json });
		}
		const page = 'docs/reference/records.md';
		expectGenerated(page, exampleSections(page, records));
	});

	it('shows each event with the keys that a run gives', async () => {
		const { clinic, start, prepare, minutes } = await useTriggers({ rateLimits: false });
		const examples: Example[] = [];
		for (const { name, value } of events) {
			const event = String(value);
			const id = prepare(event);
			const trigger = await start(event);
			await minutes(1, trigger);
			CASES[event].happen(clinic, id);
			await minutes(CASES[event].polls ?? 1, trigger);
			expect([event, trigger.ids]).toEqual([event, [id]]);
			examples.push(eventExample(name, event, trigger.items[0], records));
		}
		const page = 'docs/reference/event-items.md';
		expectGenerated(page, exampleSections(page, examples));
	});
});

it("rehearses the first workflow's test event as the guide shows, and stores a real one", async () => {
	const { clinic, credentials, run } = await useClinic({ rateLimits: false });
	const shown = JSON.parse(/```json([^]*?)```/.exec(readPage('docs/getting-started.md'))[1]);
	const { content, due_date, patient_id } = shown.body;
	const task = step('task.create', {
		content,
		dueDate: due_date,
		additionalFields: { patientId: byId('={{ $json.patient_id }}') },
		options: { idempotencyKey: '={{ $json.event_id }}' },
	});

	clinic.act.addPatient({ id: patient_id, first_name: 'Ada', last_name: 'Quill' });
	const { first } = await tryOut(credentials, [task], { pinned: { patient_id, event_id: 'a' } });
	expect(first[1]).toMatchObject(shown);
	expect(clinic.data.tasks.all()).toEqual([]);

	await run(task, { rows: [{ patient_id: SEED.patients.sian, event_id: 'b' }] });
	expect(clinic.data.tasks.all()).toMatchObject([{ content }]);
});

it('has a row for every event', () => {
	const page = readPage('docs/reference/events.md');
	expect(events.filter(({ name }) => !page.includes(`\n| ${name}`))).toEqual([]);
});

it('gives the true counts in the README', () => {
	const counts = [
		`${actionNodes.length} action nodes`,
		`${triggerNodes.length} triggers`,
		`${events.length} events`,
		`${readdirSync(join(ROOT, 'templates')).filter((name) => name.endsWith('.json')).length} templates`,
	];
	expect(counts.filter((count) => !readPage('README.md').includes(count))).toEqual([]);
});

it('links only to files and headings that exist', () => {
	const anchorsIn = (page: string) =>
		[...readPage(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) => anchorOf(heading));
	const broken = PAGES.flatMap((page) =>
		[...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
			.filter(([, file, anchor]) => {
				const target = file ? join(dirname(page), file) : page;
				return !existsSync(join(ROOT, target)) || (anchor && !anchorsIn(target).includes(anchor));
			})
			.map(([link]) => `${page}: ${link}`),
	);
	expect(broken).toEqual([]);
});
