import { ExecuteSingleContext } from 'n8n-core';

import { readTestPatient } from '../../../nodes/PracticeDirectory/setup/writes';
import type { Clinic } from '../../../sandbox/clinic';
import { SCOPES, SEED } from '../../../sandbox/clinic';
import { DAY } from '../../../sandbox/clinic/time';
import { tryOut } from '../../shared/testRuns/editor';
import { byId, step } from '../../support/steps';
import { runStep } from '../../support/workflows';
import { TESS, usePractice } from './practice';

const rowsIn = ({ data }: Clinic) =>
	Object.entries(data).flatMap(([table, rows]) =>
		rows.all().map((row) => ({ table, ...structuredClone(row) })),
	);

const jsonReply = (status: number, body: object) => ({ kind: 'reply' as const, status, body });

it('writes for the test patient alone, undoes what it can, and says first what stays', async () => {
	const { check, withTess, clinic, tess } = await usePractice({ rateLimits: true });
	const before = rowsIn(clinic);
	const { findings, failed, unknown } = await check(withTess);
	const after = rowsIn(clinic);
	const added = after.filter(({ id }) => !before.some((row) => row.id === id));
	const copies = added.filter(({ table }) => table === 'patients').map(({ id }) => id);
	const own = (table: string) => added.filter((row) => row.table === table);

	expect(failed).toEqual([]);
	expect(unknown.filter((name) => !/tasks|payments|version/.test(name))).toEqual(['Late retries']);
	expect(findings[0]).toMatchObject({
		check: 'Test Patient',
		advice: expect.stringContaining(
			'letter (1), booking (5), copy of the test patient (2), test result (1), note (1), payor (1), form to fill in (1) and task (1).',
		),
	});
	expect(after).toEqual(
		expect.arrayContaining(
			before.map((row) => (row.id === tess.id ? { ...row, updated_at: expect.any(String) } : row)),
		),
	);
	const others = added.filter(
		({ patient_id, id }) => ![tess.id, ...copies].includes(patient_id ?? id),
	);
	expect(others.map(({ table }) => table)).toEqual(['importBatches']);
	expect(own('connections')).toMatchObject([{ is_active: false }, { is_active: false }]);
	expect(own('bookings').filter(({ canceled_at }) => !canceled_at)).toEqual([]);
	expect(
		own('bookings').filter((each) => Date.parse(each.start_time) < Date.now() + 390 * DAY),
	).toEqual([]);
	expect(clinic.sentEmails.map(({ kind, to }) => [kind, to])).toEqual(
		['booking_created', 'booking_canceled', 'form_sent'].map((kind) => [kind, TESS.email]),
	);
});

it('names the scope without which the test patient cannot be read', async () => {
	const { clinic } = await usePractice();

	const { error } = await runStep(
		clinic.addClient({ scopes: ['bookings.read', 'human_tasks.create'] }),
		step('setup.check', { testPatientId: byId(SEED.patients.priya) }),
	);

	expect(error.description).toContain('Give the client the scope "patients.read"');
});

it('refuses a patient who may be real, unless any name is allowed', async () => {
	const { run, check, writes } = await usePractice();
	const real = { testPatientId: byId(SEED.patients.priya) };
	const { error } = await run(step('setup.check', real));

	expect(error.message).toContain('may be a real patient');
	expect(error.description).toContain("'Allow Any Name'");
	expect(writes()).toEqual([]);
	expect((await check({ ...real, options: { allowAnyName: true } })).failed).toEqual([]);
	expect(writes()).not.toEqual([]);
});

it.each([
	['Testé', false],
	['Bütest', false],
	['Test-Jones', false],
	['Testa', false],
	['ZZ-TEST', true],
	['Testpatient2', true],
	['Quill (test)', true],
])('takes Anne %s for invented: %s', async (last_name, isInvented) => {
	const api = { send: async () => ({ body: { first_name: 'Anne', last_name } }) };
	const [read] = await Promise.allSettled([readTestPatient(api as never, 'id')]);

	expect(read.status).toBe(isInvented ? 'fulfilled' : 'rejected');
});

it('writes nothing in a test run', async () => {
	const { credentials, withTess, writes } = await usePractice();
	const { error, json } = await tryOut(credentials, [step('setup.check', withTess)]);

	expect([error, writes()]).toEqual([undefined, []]);
	expect(JSON.stringify(json)).toContain('A run that begins with a test event writes nothing');
});

it('books nothing that the client could not cancel', async () => {
	const { check, withTess, sent } = await usePractice();
	const { of } = await check(
		withTess,
		SCOPES.filter((scope) => scope !== 'bookings.cancel'),
	);

	expect(sent('POST', '/v1/bookings')).toEqual([]);
	expect(of('Clashes').result).toBe('unknown');
});

it('says what to undo by hand where the API would not', async () => {
	const { check, withTess, clinic } = await usePractice();
	clinic.faults.add({ kind: 'serverError', method: 'POST', path: /cancellations/, times: 2 });
	clinic.faults.add({ kind: 'dropAfter', method: 'POST', path: '/v1/notes', times: 2 });
	const { failed, findings } = await check(withTess);

	expect(failed).toEqual(['Test Patient']);
	expect(findings[0].advice).toMatch(
		/cancel the test patient's bookings and look for a stray note/,
	);
});

it('leaves a real patient active whom the API gives back as if new', async () => {
	const { check, withTess, clinic, sent } = await usePractice();
	const sian = clinic.data.patients.get(SEED.patients.sian);
	clinic.faults.add({ ...jsonReply(201, sian), method: 'POST', path: '/v1/patients', times: 3 });

	expect((await check(withTess)).failed).toEqual(['How patients are matched']);
	expect(sent('PATCH', /connections/)).toEqual([]);
});

it('cancels its visit and writes no more when the execution is stopped', async () => {
	const { run, withTess, clinic, tess, sent } = await usePractice();
	// n8n-core alone gives a routed operation no cancel signal. The n8n server adds it.
	const stop = new AbortController();
	const signal = jest.spyOn(ExecuteSingleContext.prototype, 'getExecutionCancelSignal');
	signal.mockReturnValue(stop.signal);

	const running = run(step('setup.check', withTess));
	while (sent('POST', '/v1/bookings').length === 0) await new Promise(setImmediate);
	stop.abort();
	const { error } = await running.finally(() => signal.mockRestore());

	expect(error.message).toContain('canceled');
	expect(
		clinic.data.bookings.all().filter(({ patient_id }) => patient_id === tess.id),
	).toMatchObject([{ status: 'canceled' }]);
	expect(sent('PATCH')).toEqual([]);
});

describe('the output', () => {
	/** The API's codes, such as `confirmed`, and three words that the package's own sentences have too. */
	const NO_DETAIL = /^([a-z_]+|.{0,2}|Test|New|Converted)$/;

	function textsIn(value: unknown): string[] {
		if (value && typeof value === 'object') return Object.values(value).flatMap(textsIn);
		return typeof value === 'string' || Number(value) > 999 ? [String(value)] : [];
	}

	it.each([
		['a plain clinic', {}, false],
		[
			'one whose fields and filters are wrong',
			{
				fieldsAsText: ['patient.last_name', 'booking.patient', 'invoice.total'],
				renamedFields: { 'patient.email': 'Pritchard' },
				ignoreFilters: ['patient_id', 'last_name'],
				droppedFields: ['city'],
				patientMatching: 'email' as const,
			},
			false,
		],
		['one whose errors quote its records', {}, true],
	])('holds nothing that is held by %s', async (_, quirks, quotes) => {
		const { check, withTess, clinic } = await usePractice({ quirks });
		const message = JSON.stringify([clinic.data.patients.all().slice(0, 1), clinic.credentials]);
		for (const [at, status] of quotes ? [400, 403, 404, 409, 422, 500].entries() : []) {
			const error = { code: 'Pritchard', param: 'Pritchard', message };
			for (const method of ['GET', 'POST', 'PATCH'])
				clinic.faults.add({
					...jsonReply(status, { error }),
					method,
					path: /^\/v1\/(?!token|patients\/[^/]+$)/,
					skip: at * 2,
					times: 2,
				});
		}
		const before = rowsIn(clinic);
		const { summary, findings, failed } = await check(withTess);
		const output = textsIn([summary, findings]).join('\n');
		// A whole word counts, so that the title "Miss" is not found in "Missing".
		const isShown = (text: string) =>
			output
				.split(text)
				.slice(1)
				.some((rest) => !/^[a-z]/.test(rest));
		const held = new Set(
			textsIn([before, rowsIn(clinic), clinic.credentials, clinic.issuedTokens]).filter(
				(text) => !NO_DETAIL.test(text),
			),
		);

		expect(held.size).toBeGreaterThan(400);
		expect(failed.length > 0).toBe(quotes || Object.keys(quirks).length > 0);
		expect([...held].filter(isShown)).toEqual([]);
		expect(output).not.toMatch(/[\da-f]{8}|@|\d{4}-\d\d|\d{5}/);
	});
});
