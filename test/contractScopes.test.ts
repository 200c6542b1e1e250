import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import type { IDataObject } from 'n8n-workflow';

import { filtersOf } from '../nodes/PracticeDirectory/setup/reads/filters';
import { LISTS } from '../nodes/PracticeDirectory/setup/reads/samples';
import { likelyScope, SCOPED_ENDPOINTS } from '../nodes/shared/model/scopes';
import type { Clinic } from '../sandbox/clinic';
import { ENDPOINTS, LATER_ENDPOINTS, SEED, startClinic } from '../sandbox/clinic';
import { DAY, londonDate, stamp } from '../sandbox/clinic/time';
import { CASES } from './shared/triggers/cases';
import { useTriggers } from './shared/triggers/useTriggers';
import { operations } from './support/catalog';
import { ROOT } from './support/docs/pages';
import { eventsOf, labelOf, triggerNodes } from './support/docs/tables';
import { itRunsEveryOperation } from './support/everyOperation';
import { byId, step, UNPACED } from './support/steps';
import { readTemplate, scopesInNote, templateFiles } from './support/templates';
import { runStep } from './support/workflows';

const FILE = join(ROOT, 'nodes/PracticeDirectory/setup/needs.json');
const PAGING = ['limit', 'cursor', 'starting_after'];

function dayWithVisit(clinic: Clinic, days: number) {
	const { clinician_id, start_time } = clinic.act.addBooking({
		start_time: stamp(clinic.now() + days * DAY),
	});
	const day = londonDate(Date.parse(start_time));
	return { clinicianId: byId(clinician_id), from: day, to: day };
}

/** Choices and inputs with which an operation needs more than in its own case. */
const OTHER_CHOICES: Array<[string, (clinic: Clinic) => IDataObject, IDataObject?]> = [
	['booking.clearDiary', (clinic) => ({ ...dayWithVisit(clinic, 150), visits: 'cancel' })],
	[
		'booking.clearDiary',
		(clinic) => ({
			...dayWithVisit(clinic, 160),
			visits: 'cover',
			coverClinicianId: byId(SEED.clinicians.lindqvist),
		}),
	],
	[
		'listMember.set',
		() => ({
			listId: byId(SEED.lists.fluClinic),
			patientId: byId(SEED.patients.priya),
			options: { allowLargeRemoval: true },
		}),
	],
	[
		'patient.import',
		() => ({ updateExisting: true }),
		{ Name: 'Ivy Marsh', DOB: '25/12/1970', City: 'York' },
	],
	[
		'testResult.createMany',
		() => ({
			patientId: byId(SEED.patients.sian),
			title: 'Bloods',
			fileSource: 'url',
			fileUrl: 'https://files.example.com/report.pdf',
		}),
	],
];

const isAt = (template: string, path: string) =>
	new RegExp(`^${template.replace(/:\w+/g, '[^/]+')}$`).test(path);

const scopeOf = ({ method, path }) =>
	[...ENDPOINTS, ...LATER_ENDPOINTS].find((each) => each.method === method && isAt(each.path, path))
		?.scope;

const needs: Record<string, Record<string, string>> = { Operations: {}, Events: {}, Templates: {} };
const sent: Clinic['requests'] = [];

function note(kind: string, name: string, scopes: string[]) {
	const all = new Set([...(needs[kind][name]?.split(' ') ?? []), ...scopes].filter(Boolean));
	if (all.size > 0) needs[kind][name] = [...all].sort().join(' ');
}

it("takes each endpoint's scope to be the one that the sandbox asks for", () => {
	expect(SCOPED_ENDPOINTS.map(likelyScope)).toEqual(SCOPED_ENDPOINTS.map(scopeOf));
});

describe('the requests of', () => {
	let clinic: Clinic;
	beforeAll(async () => {
		clinic = await startClinic({ rateLimits: false, importMs: 0, scanMs: 0, reportMs: 0 });
	});
	afterAll(() => clinic.close());

	async function run(what, rows) {
		const name = `${what.parameters.resource}.${what.parameters.operation}`;
		const operation = operations.find((each) => each.name === name);
		const { error, items } = await runStep({ ...clinic.credentials, ...UNPACED }, what, { rows });
		if (error) throw new Error(error.message);
		const requests = clinic.requests.splice(0);
		if (name === 'setup.check') return items;
		sent.push(...requests);
		note('Operations', labelOf(operation), [operation.endpoint, ...requests].map(scopeOf));
		return items;
	}

	itRunsEveryOperation(run);

	it.each(OTHER_CHOICES)('%s, chosen otherwise', async (...[name, parameters, row = {}]) => {
		expect(await run(step(name, parameters(clinic)), [row])).not.toEqual([]);
	});
});

it.each(triggerNodes.flatMap(eventsOf))('the requests of $name', async ({ name, value }) => {
	const { clinic, start, prepare, minutes } = await useTriggers({ rateLimits: false });
	const id = prepare(String(value));
	const trigger = await start(String(value));
	await minutes(1, trigger);
	CASES[value as string].happen(clinic, id);
	await minutes(CASES[value as string].polls ?? 1, trigger);

	expect(trigger.ids).toEqual([id]);
	sent.push(...clinic.requests);
	note('Events', name, clinic.requests.map(scopeOf));
});

it('are the scopes that Setup > Check names (UPDATE=1 rewrites them)', () => {
	for (const template of templateFiles.map(readTemplate))
		note('Templates', template.name, scopesInNote(template));
	const text = `${JSON.stringify(needs, null, '\t')}\n`;
	if (process.env.UPDATE) writeFileSync(FILE, text);

	expect(readFileSync(FILE, 'utf8')).toBe(text);
});

it('have no filter that Setup > Check leaves untried', () => {
	const untried = LISTS.flatMap(([name, list]) => {
		const tried = [...PAGING, ...filtersOf(list).map(([filter]) => filter)];
		return sent
			.filter(({ method, path }) => method === 'GET' && isAt(list.path, path))
			.flatMap(({ query }) => Object.keys(query).filter((key) => !tried.includes(key)))
			.map((key) => `${name}: ${key}`);
	});

	expect(sent.length).toBeGreaterThan(200);
	expect([...new Set(untried)]).toEqual([]);
});
