import { ASSUMPTIONS } from '../../../nodes/PracticeDirectory/setup/assumptions';
import { judgeVersion, TESTED_VERSIONS } from '../../../nodes/PracticeDirectory/setup/host';
import { judgeFields } from '../../../nodes/PracticeDirectory/setup/reads/fields';
import { filtersOf } from '../../../nodes/PracticeDirectory/setup/reads/filters';
import { judgePastHours } from '../../../nodes/PracticeDirectory/setup/reads/practice';
import { LISTS } from '../../../nodes/PracticeDirectory/setup/reads/samples';
import { judgeName } from '../../../nodes/PracticeDirectory/setup/reads/scopes';
import { Failure } from '../../../nodes/shared/api/failure';
import { API } from '../../../nodes/shared/model/api';
import { SCOPES, SEED } from '../../../sandbox/clinic';
import { MINUTE } from '../../../sandbox/clinic/time';
import { readPage } from '../../support/docs/pages';
import { rowsOf, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';
import type { Practice } from './practice';
import { usePractice } from './practice';

function addTasks({ clinic }: Practice) {
	const assignees = [{ assignee_type: 'staff_member', assignee_id: SEED.staffMembers.nurse }];
	clinic.act.addTask({ patient_id: SEED.patients.sian, assignees } as never);
}

it('only reads the plain sandbox, within its rate limits and two minutes, and fails nothing', async () => {
	const { check, writes, clinic } = await usePractice({ rateLimits: true });
	const start = Date.now();
	const { findings, failed, passed, of } = await check();

	expect(Date.now() - start).toBeLessThan(2 * MINUTE);
	expect([failed, writes(), clinic.requests.filter(({ status }) => status >= 400)]).toEqual([
		[],
		[],
		[],
	]);
	expect(passed.length).toBeGreaterThan(120);
	expect(findings.filter(({ affects, advice }) => !affects || !advice)).toEqual([]);
	expect(new Set(findings.map(({ check }) => check)).size).toBe(findings.length);
	expect(of('Clashes')).toEqual({
		check: 'Clashes',
		result: 'unknown',
		affects: expect.stringContaining("'Skip Diary Checks'"),
		advice: expect.stringContaining("'Test Patient'"),
	});
});

describe('the summary', () => {
	it('says first that a narrow client lacks only scopes', async () => {
		const { check } = await usePractice();
		const { summary } = await check({}, ['bookings.read', 'human_tasks.create']);

		expect(Object.keys(summary)).toEqual(['check', 'result', 'advice', 'affects']);
		expect(summary.advice).toMatch(/^Only scopes are missing\. /);
	});

	it('says that nothing failed, and is no pass while a check is unknown', async () => {
		const { summary, findings, passed, unknown } = await (await usePractice()).check();

		expect(summary).toMatchObject({ check: 'Summary', result: 'unknown' });
		expect(summary.advice).toContain(
			`Nothing failed. Of ${findings.length} checks, ${passed.length} passed. Another ${unknown.length} `,
		);
	});

	it('puts a fault before the missing scopes, and says which a template lacks', async () => {
		const { check } = await usePractice({ quirks: { ignoreFilters: ['last_name'] } });
		const { summary, findings } = await check({}, ['patients.read', 'bookings.read']);

		expect(summary.result).toBe('fail');
		expect(summary.advice).toMatch(/^Failed: Filter: patients by last name\. .* and \d\d more\./);
		expect(summary.affects).toContain('Follow up a missed visit (human_tasks.create)');
		expect(summary.affects).not.toContain('lapsed patients');
		expect(findings[0].check).toBe('Filter: patients by last name');
	});
});

it('makes every check that the assumptions name', async () => {
	const { check, withTess } = await usePractice();
	const named = Object.values(ASSUMPTIONS).flatMap((each) => ('check' in each ? each.check : []));
	const made = async (parameters = {}) =>
		new Set((await check(parameters)).findings.map(({ check }) => check.split(':')[0]));

	expect(await made()).toEqual(new Set(named));
	expect(await made(withTess)).toEqual(new Set([...named, 'Test Patient']));
});

it('runs once, however many items it is given', async () => {
	const { run, sent } = await usePractice();
	const { json } = await run(step('setup.check'), { rows: rowsOf(6) });

	expect(json.filter(({ check }) => check === 'Connection')).toHaveLength(1);
	expect(sent('GET', '/v1/token')).toHaveLength(1);
});

it('passes nothing about records that the practice does not have', async () => {
	const { run } = await useClinic({ empty: true, rateLimits: false });
	const { json } = await run(step('setup.check'));
	const aboutRecords = json.filter(({ check }) =>
		/^(Fields read|Filter|Whose records): (patients|bookings|invoices|payors|leads|form responses)|^(Order|Statuses)|one (invoice|patient)/.test(
			check as string,
		),
	);

	expect(aboutRecords.length).toBeGreaterThan(25);
	expect(aboutRecords.filter(({ result }) => result !== 'unknown')).toEqual([]);
	expect(json.filter(({ result }) => result === 'fail')).toEqual([]);
});

describe('scopes', () => {
	it.each([
		['bookings.cancel', /Booking > Cancel.*Clear Diary.*Templates: .*Answer callers/],
		['invoices.read', /Invoice > Get Many.*Events: .*Invoice Created.*overdue invoice/],
		['list_members.delete', /List Member > Set/],
		['patients.update', /Patient > Import/],
		['leads.read', /Lead > Get Many.*Lead Created/],
		['leads.create', /Lead > Create.*web enquiry/],
	])('a missing %s fails its check alone, and first', async (scope, affects) => {
		const { check } = await usePractice();
		const { failed, findings } = await check(
			{},
			SCOPES.filter((each) => each !== scope),
		);

		expect(failed).toEqual([`Scope: ${scope}`]);
		expect(findings[0].affects).toMatch(affects);
	});

	it('blames a missing scope, and not too few records, for a list that cannot be asked for', async () => {
		const { check } = await usePractice();
		const { failed, of } = await check(
			{},
			SCOPES.filter((each) => each !== 'services.read'),
		);

		expect(failed).toEqual(['Scope: services.read']);
		expect(of('Fields read: slots').advice).toMatch(/^This check needs the practice's services/);
	});

	it('does not fail a guessed name where the client has names that are new', () => {
		expect(judgeName('leads.create', ['leads.write']).result).toBe('unknown');
		expect(judgeName('bookings.create', ['leads.write']).result).toBe('fail');
		expect(judgeName('bookings.create', ['all']).result).toBe('unknown');
		expect(judgeName('bookings.create', undefined).result).toBe('unknown');
	});

	it('writes nothing and fails only scopes for a client that may only read patients', async () => {
		const { check, withTess, writes } = await usePractice();
		const { failed } = await check(withTess, ['patients.read']);

		expect(failed).toEqual(
			SCOPES.filter((each) => each !== 'patients.read').map((each) => `Scope: ${each}`),
		);
		expect(writes().filter(({ status }) => status !== 403)).toEqual([]);
	});
});

it('passes each filter that is honoured, and fails each that is ignored', async () => {
	const paged = LISTS.filter(([, list]) => !list.unpaged);
	const ignoreFilters = paged.flatMap(([, list]) => filtersOf(list).map(([name]) => name));
	const results = [];
	for (const quirks of [{}, { ignoreFilters }]) {
		const practice = await usePractice({ quirks });
		addTasks(practice);
		const { findings } = await practice.check();
		results.push(
			findings
				.filter(({ check }) => /^Filter: (?!slots|agenda)/.test(check))
				.map(({ result }) => result),
		);
	}

	expect(results).toEqual([ignoreFilters.map(() => 'pass'), ignoreFilters.map(() => 'fail')]);
});

describe('fields', () => {
	it('names those that are missing or of another type, however deep', async () => {
		const renamedFields = { 'booking.end_time': 'ends_at', 'lead_stage.is_lost_stage': 'is_lost' };
		const { check } = await usePractice({
			quirks: { renamedFields, fieldsAsText: ['booking.is_remote'] },
		});
		const { of } = await check();

		expect(of('Fields read: bookings').advice).toMatch(
			/^Missing: end_time\. Of another type: is_remote\./,
		);
		expect(of('Fields read: lead pipelines').advice).toMatch(/^Missing: stages\.is_lost_stage\./);
	});

	it('takes any one of the ways to name a record', () => {
		const record = { id: 'a', created_at: '', updated_at: '' };

		expect(judgeFields(API.lists.list, [{ ...record, title: 'A' }]).result).toBe('pass');
		expect(judgeFields(API.lists.list, [{ ...record, label: 'A' }]).found).toMatch(
			/^Missing: display_name or name/,
		);
	});

	it('fails lists whose records are under another name', async () => {
		const { check } = await usePractice({ quirks: { renamedFields: { 'list.data': 'items' } } });

		expect((await check()).failed).toEqual(
			expect.arrayContaining(['Fields read: bookings', 'Fields read: patients']),
		);
	});

	it('fails members that neither name a patient nor are one', async () => {
		const renamedFields = Object.fromEntries(
			['patient_id', 'patient', 'links'].map((key) => [`list_member.${key}`, `other_${key}`]),
		);
		const { check } = await usePractice({ quirks: { renamedFields } });

		expect((await check()).failed).toEqual(['Fields read: list members']);
	});

	it('passes members that are their patients', async () => {
		const { check, clinic } = await usePractice();
		const body = { data: [clinic.data.patients.get(SEED.patients.sian)], has_more: false };
		clinic.faults.add({ kind: 'reply', status: 200, body, method: 'GET', path: /members/ });

		expect((await check()).of('Fields read: list members').result).toBe('pass');
	});

	it('fails records that do not say whose they are', async () => {
		const renamedFields = { 'letter.links': 'related' };
		const { check } = await usePractice({ quirks: { renamedFields } });

		expect((await check()).failed).toEqual(['Whose records: letters']);
	});
});

it('fails payments that are paid under a status that the nodes do not know', async () => {
	const { check, clinic } = await usePractice();
	clinic.act.remove('payments', SEED.payments.card);
	clinic.act.addPayment({ status: 'settled' });
	const { failed, of } = await check();

	expect(failed).toEqual(['Statuses of payments']);
	expect(of(failed[0]).advice).toMatch(/"settled".*'More Statuses That Count'/);
});

describe('past hours', () => {
	const judge = async (read: () => Promise<object>) =>
		(await judgePastHours({ of: async () => ({}), read } as never)).result;
	const showing = (end_time: string) => async () => ({
		records: [{ type: 'availability', end_time }],
	});

	it('pass only where the agenda shows some', async () => {
		expect((await (await usePractice()).check()).of('Past hours').result).toBe('pass');
		expect(await judge(async () => ({ records: [] }))).toBe('unknown');
		expect(await judge(showing('2099-01-01T09:00:00Z'))).toBe('unknown');
	});

	it('fail where the API refuses past days', async () => {
		expect(await judge(() => Promise.reject(new Failure('', '', { status: 422 })))).toBe('fail');
	});
});

describe('a connection', () => {
	it('that is refused is the one failure', async () => {
		const { credentials } = await usePractice();
		const { json } = await runStep({ ...credentials, clientSecret: 'wrong' }, step('setup.check'));

		expect(json.map(({ check, result }) => `${check} ${result}`)).toEqual([
			'Summary fail',
			'Connection fail',
			'n8n version unknown',
			'Redis pass',
		]);
		expect(json[1].advice).toMatch(/^The client ID and secret were not accepted/);
	});

	it('to a wrong path blames the base URL', async () => {
		const { credentials } = await usePractice();
		const baseUrl = `${credentials.baseUrl}/api`;
		const { json } = await runStep({ ...credentials, baseUrl }, step('setup.check'));

		expect(json[1].advice).toMatch(/^This API is not at the credential's base URL/);
	});

	it('that stops answering ends the check within two minutes, with no failure', async () => {
		const { check, clinic } = await usePractice();
		clinic.faults.add({ kind: 'stall', method: 'GET', skip: 10, times: 1000 });
		const start = Date.now();
		const { failed, unknown } = await check();

		expect(Date.now() - start).toBeLessThan(2 * MINUTE);
		expect(failed).toEqual([]);
		expect(unknown.length).toBeGreaterThan(60);
	});
});

describe('n8n', () => {
	it('fails a clock that is minutes out', async () => {
		const { failed, of } = await (await usePractice({ clockOffsetMs: 5 * MINUTE })).check();

		expect(failed).toEqual(['Clock']);
		expect(of('Clock').advice).toContain('5 min behind');
	});

	it.each([
		['2.41.7', 0, 'pass'],
		['1.123.81', 0, 'pass'],
		['2.4.1', 0, 'unknown'],
		['3.0.0', 0, 'unknown'],
		['1.99.0', 0, 'fail'],
		['2.41.1', undefined, 'fail'],
	])('version %s, with the run index %s: %s', (version, $thisRunIndex, result) => {
		const context = { getWorkflowDataProxy: () => ({ $thisRunIndex }) };

		expect(judgeVersion(context as never, version).result).toBe(result);
	});

	it('knows the versions that the tests run on', () => {
		const pinned = readPage('sandbox/n8n/release.ts').match(/(?<=\tversion: ')\d+\.\d+/g);

		expect(TESTED_VERSIONS).toEqual(pinned.sort());
	});
});
