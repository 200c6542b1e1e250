import { rowsOf, step } from '../../support/steps';
import { retryExecution } from '../../support/workflows';
import {
	adas,
	ADAS_VISIT,
	DIARY,
	fileItem,
	LAB,
	PATIENTS,
	useRegistered,
} from '../sheets/importing/practice';

const RETRY = { retryOnFail: true, waitBetweenTries: 1 };
const DI = [PATIENTS, 'Di,Lowe,01/02/1990,,'];
const stamped = (key: string) => ({
	extraFields: `={{ JSON.stringify({ ${key}: $now.toISO() }) }}`,
});
const reports = (count: number) => [
	LAB,
	...rowsOf(count).map((_, at) => adas(`R${at}`, 'Na', '140')),
];

async function useLagging(quirks = {}) {
	const practice = await useRegistered({ quirks: { patientMatching: 'never', ...quirks } });
	const { faults } = practice.clinic;
	const writes = { method: 'POST', path: /^\/v1\// } as const;
	return {
		...practice,
		/** The write is stored, and no reply in that try says so. */
		loseReply(skip = 0) {
			faults.add({ ...writes, kind: 'errorAfter', skip });
			faults.add({ ...writes, kind: 'gatewayHtml', skip, times: 7 });
		},
		/** From now on the list shows only these. */
		listOnly(path: string, data = []) {
			const body = { data, has_more: false };
			faults.add({ kind: 'reply', status: 200, method: 'GET', path, body, times: 100 });
		},
	};
}

describe.each([
	['patient', DI, {}, 'patients', '/v1/patients', 'city'],
	[
		'booking',
		[DIARY, ADAS_VISIT],
		{ skipDiaryChecks: true },
		'bookings',
		'/v1/bookings',
		'information_for_patient',
	],
	['testResult', reports(2), {}, 'testResults', '/v1/test_results', 'description'],
])('a %s row', (resource, file, options, table, path, textField) => {
	const node = (more = {}) => step(`${resource}.import`, { options: { ...options, ...more } });
	const items = [fileItem(file)];
	const rows = file.length - 1;

	it.each(['Retry On Fail', 'Retry execution'])(
		'whose reply is lost is stored once by %s, though it is not listed yet',
		async (how) => {
			const { clinic, credentials, run, loseReply, listOnly } = await useLagging();
			const before = clinic.data[table].size;
			loseReply();
			listOnly(path);

			const first = await run(node(), { items, settings: how === 'Retry On Fail' ? RETRY : {} });
			const { json } = first.error ? await retryExecution(credentials, first, node()) : first;

			expect(Boolean(first.error)).toBe(how === 'Retry execution');
			expect(json).toMatchObject(Array(rows).fill({ outcome: 'created' }));
			expect(clinic.data[table].size - before).toBe(rows);
		},
	);

	it('is reported as created by the retry that finds it, and as found by a new upload', async () => {
		const { run, loseReply } = await useLagging();
		loseReply();

		const retried = await run(node(), { items, settings: RETRY });
		const again = await run(node(), { items });

		expect(retried.json).toMatchObject(
			Array(rows).fill({ outcome: 'created', was_replayed: true }),
		);
		expect(again.json).toMatchObject(Array(rows).fill({ outcome: 'found' }));
	});

	it('is stored once where Extra Fields hold the time of each try', async () => {
		const { clinic, run, loseReply, listOnly } = await useLagging();
		const before = clinic.data[table].size;
		loseReply();
		listOnly(path);

		const { json } = await run(node(stamped(textField)), { items, settings: RETRY });

		expect(json).toMatchObject(Array(rows).fill({ outcome: 'created' }));
		expect(clinic.data[table].size - before).toBe(rows);
	});

	it('is stored once after a crash that lost what the node had saved', async () => {
		const { clinic, run, listOnly } = await useLagging();
		const before = clinic.data[table].size;
		const origin = { establishedAt: Date.now(), resumeToken: 'kept by n8n' };
		listOnly(path);

		await run(node(), { items, origin });
		await run(node(), { items, origin });

		expect(clinic.data[table].size - before).toBe(rows);
	});

	it('is stored again by a new upload once its record has been deleted', async () => {
		const { clinic, run } = await useLagging();
		const before = clinic.data[table].size;
		await run(node(), { items });
		for (const { id } of clinic.data[table].all().slice(before)) clinic.act.remove(table, id);

		const { json } = await run(node(), { items });

		expect(json).toMatchObject(Array(rows).fill({ outcome: 'created' }));
		expect(clinic.data[table].size - before).toBe(rows);
	});
});

it('reports each patient as the run as a whole treated them, after a retry', async () => {
	const { clinic, run } = await useLagging();
	await run(step('patient.import'), { items: [fileItem(DI)] });
	clinic.faults.add({ kind: 'reply', status: 403, method: 'POST', path: '/v1/patients', skip: 1 });
	const items = [fileItem([...DI, 'Ed,Fox,05/06/1950,,', 'Gil,Hart,07/08/1960,,'])];

	const { json } = await run(step('patient.import'), { items, settings: RETRY });

	expect(json.map(({ outcome, was_replayed }) => [outcome, was_replayed])).toEqual([
		['found', undefined],
		['created', true],
		['created', undefined],
	]);
});

it('writes a row that was refused, once a retry has mended it', async () => {
	const { clinic, credentials, run } = await useLagging({ rememberRefusals: true });
	const node = (sex) => step('patient.import', { options: { extraFields: `{"sex":"${sex}"}` } });
	clinic.faults.add({ kind: 'reply', status: 403, method: 'POST', path: '/v1/patients', skip: 1 });
	const failed = await run(node('?'), { items: [fileItem([...DI, 'Ed,Fox,05/06/1950,,'])] });

	const { json } = await retryExecution(credentials, failed, node('female'));

	expect(failed.error.description).toContain('2 rejected');
	expect(json).toMatchObject([{ outcome: 'created' }, { outcome: 'created' }]);
	expect(clinic.data.patients.size).toBe(5);
});

it('writes a row that has changed between two tries under a key of its own', async () => {
	const { clinic, run, sent, loseReply } = await useLagging();
	loseReply();
	const row = { Surname: 'Lowe', DOB: '01/02/1990' };
	const get = () => (sent('POST').length > 0 ? 'Beatrice' : 'Di');
	Object.defineProperty(row, 'Forename', { enumerable: true, get });

	const { json } = await run(step('patient.import'), { rows: [row], settings: RETRY });

	expect(json).toMatchObject([{ outcome: 'created' }]);
	expect(clinic.data.patients.all().slice(3)).toMatchObject([
		{ first_name: 'Di' },
		{ first_name: 'Beatrice' },
	]);
});

it('keeps each report in its batch where the list shows only part of one', async () => {
	const { clinic, credentials, run, sent, loseReply, listOnly } = await useLagging();
	const node = step('testResult.import');
	loseReply(1);
	const failed = await run(node, { items: [fileItem(reports(250))] });
	const listed = await run(step('testResult.getAll', { limit: 30, simplify: false }));
	listOnly('/v1/test_results', listed.json);

	const { json } = await retryExecution(credentials, failed, node);

	expect([failed.error.description, listed.json.length]).toEqual([
		expect.stringContaining('100 created'),
		30,
	]);
	expect(json.filter(({ outcome }) => outcome !== 'created')).toEqual([]);
	expect(sent('POST').at(-1).body.items).toHaveLength(50);
	expect(clinic.data.testResults.size).toBe(250);
});

it('saves little for each report, and nothing readable', async () => {
	const { run } = await useLagging();

	const result = await run(step('testResult.import'), { items: [fileItem(reports(300))] });

	const saved = JSON.stringify(result.run.data.executionData.contextData);
	expect(saved.length / 300).toBeLessThan(75);
	expect(saved).not.toMatch(/Renal|report/);
});
