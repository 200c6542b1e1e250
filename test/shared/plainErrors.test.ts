import { SEED } from '../../sandbox/clinic';
import { at, book, cancel, CONTINUE, NOBODYS } from '../groups/visits';
import { FORBIDDEN } from '../support/mishaps';
import { byId, step, taskStep } from '../support/steps';
import { BUILDERS_WORDING } from '../support/templates';
import { useClinic } from '../support/useClinic';
import type { Step } from '../support/workflows';

const plain = (given: Step) => ({
	...given,
	parameters: { ...given.parameters, plainErrors: true },
});
const FAULT = { kind: 'reply', status: 500, body: '', times: 100 } as const;

function sheet(text: string) {
	const data = { data: Buffer.from(text).toString('base64'), mimeType: 'text/csv' };
	return { items: [{ json: {}, binary: { data } }], settings: CONTINUE };
}

it.each([
	[
		step('booking.find', { patientId: byId(NOBODYS), failUnlessFound: true }),
		/^The patient has no visit in the next year\.$/,
	],
	[
		book({ startTime: at('20:00'), options: { onlyFreeSlot: true } }),
		/is not a free slot\. The nearest free times.*\d\.$/,
	],
	[
		cancel(NOBODYS, { expectedPatientId: byId(SEED.patients.sian) }),
		/^The patient has no such booking\.$/,
	],
])('says what happened, and keeps the advice for the builder (%#)', async (given, words) => {
	const { run } = await useClinic();
	const errorOf = async (each: Step) => (await run(each, { settings: CONTINUE })).json[0].error;

	expect(await errorOf(plain(given))).toMatch(words);
	expect(await errorOf(given)).toMatch(BUILDERS_WORDING);
	const { error } = await run(plain(given));
	expect([error.message, error.description]).toEqual([
		expect.stringContaining('(item 1'),
		expect.stringMatching(/\w/),
	]);
});

it('still warns that a write may have been stored', async () => {
	const { run, clinic } = await useClinic();
	clinic.faults.add({ ...FAULT, method: 'POST', path: '/v1/human_tasks' });

	expect((await run(plain(taskStep()), { settings: CONTINUE })).json).toEqual([
		{
			error:
				'The practice software had a fault. Try again later. It may have been stored, so check before you try again.',
		},
	]);
});

describe('an import', () => {
	const importing = plain(step('patient.import', { binaryPropertyName: 'data' }));
	const CSV = 'First name,Last name,Date of birth\nAnn,Other,03/04/1985';

	it('keeps the advice about a file', async () => {
		const { run } = await useClinic();

		expect((await run(importing, sheet('Shoe size\n9'))).json).toEqual([
			{ error: expect.stringMatching(/^The file has no column.*Put a row of headings/) },
		]);
	});

	it.each([
		[{ ...FAULT, method: 'GET' }, 'The practice software had a fault. Try again later.'],
		[{ ...FORBIDDEN, method: 'POST' }, 'Tell whoever looks after this workflow.'],
	])('words a fault for the person at the form (%#)', async (fault, words) => {
		const { run, clinic } = await useClinic();
		clinic.faults.add({ ...fault, path: '/v1/patients' });

		const [{ error, problems }] = (await run(importing, sheet(CSV))).json;

		expect(String(error ?? problems)).toContain(words);
		expect(String(error ?? problems)).not.toMatch(BUILDERS_WORDING);
	});
});
