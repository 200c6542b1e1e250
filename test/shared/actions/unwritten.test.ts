import { SEED } from '../../../sandbox/clinic';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const RETRY_ON_FAIL = { retryOnFail: true, maxTries: 2, waitBetweenTries: 1 };
const CHANGING = '={{ Math.random() }}';
const refusal = (status: number, code = 'refused') =>
	({ kind: 'reply', method: 'POST', status, body: { error: { code, message: 'No' } } }) as const;
const KEY_REUSED = refusal(422, 'idempotency_key_reused');

const results = (parameters = {}) =>
	step('testResult.createMany', {
		patientId: byId(SEED.patients.sian),
		title: CHANGING,
		...parameters,
	});
const OWN_KEY = { options: { idempotencyKey: 'once' } };

describe('a key that the server remembers for a refusal', () => {
	it.each([
		['a missing scope', taskStep({ content: CHANGING }), [refusal(403)]],
		['a missing scope, in a batch', results(), [refusal(403)]],
		["the user's own key", taskStep({ content: CHANGING, ...OWN_KEY }), [refusal(422)]],
		[
			'a refusal that followed a lost reply',
			taskStep({ content: CHANGING }),
			[{ kind: 'dropBefore' } as const, refusal(422), KEY_REUSED],
		],
	])('never passes for "already written": %s', async (_, what, faults) => {
		const { clinic, run } = await useClinic();
		[...faults, KEY_REUSED].forEach((fault) => clinic.faults.add(fault));
		const { error } = await run(what, { settings: RETRY_ON_FAIL });

		expect(error?.message).toContain('An earlier try of this item failed');
	});

	it('is "already written" once a later try has gone through', async () => {
		const { clinic, run } = await useClinic();
		clinic.faults.add(refusal(403));
		clinic.faults.add({ ...refusal(403), skip: 1 });
		const { json } = await run(taskStep({ content: CHANGING }), {
			rows: rowsOf(2),
			settings: { ...RETRY_ON_FAIL, maxTries: 3 },
		});

		expect(json).toMatchObject([{ already_written: true }, { object: 'human_task' }]);
	});
});

describe("rows that share the user's own key", () => {
	const settings = { onError: 'continueErrorOutput' } as const;

	it.each([
		['one by one', taskStep(OWN_KEY)],
		['in Create Many', results({ title: '=Result {{ $json.index }}', ...OWN_KEY })],
	])('fail where they differ, since only the first is stored: %s', async (_, what) => {
		const { run } = await useClinic();
		const rows = [{ index: 1 }, { index: 1 }, { index: 2 }];
		const { json, errorItems } = await run(what, { rows, settings });

		expect(json).toEqual([json[0], { ...json[0], was_replayed: true }]);
		expect(errorItems[0].json.error).toContain("Item 1 has the same 'Idempotency Key'");
	});
});

describe('Create Many', () => {
	it('outputs a stored row again where its retry would have been refused', async () => {
		const { clinic, run } = await useClinic();
		clinic.faults.add({ ...refusal(403), skip: 1 });
		const { json } = await run(results({ title: '={{ $json.title }}' }), {
			rows: [{ title: '' }, { title: 'Stored by the first try' }],
			settings: { ...RETRY_ON_FAIL, onError: 'continueRegularOutput' },
		});

		expect(json[1]).toMatchObject({ title: 'Stored by the first try', was_replayed: true });
	});

	it('names every failed file of the batch that stops the workflow', async () => {
		const { run } = await useClinic();
		const upload = results({
			fileSource: 'url',
			fileUrl: '=https://files.example.com/{{ $json.name }}.pdf',
			options: { waitUntilFinished: true },
		});
		const rows = ['a', 'corrupt', 'b', 'corrupt', 'corrupt'].map((name) => ({ name }));
		const { error } = await run(upload, { rows });

		expect(error.message).toContain('(item 2; 2 items were written)');
		expect(error.description).toContain('These items failed too: 4, 5.');
	});
});
