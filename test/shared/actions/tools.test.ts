import { randomUUID } from 'node:crypto';

import { SEED } from '../../../sandbox/clinic';
import { book, cancel } from '../../groups/visits';
import { FORBIDDEN } from '../../support/mishaps';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import type { Step } from '../../support/workflows';
import { fileItem } from './useRecords';

const asTool = (each: Step) => ({ ...each, node: `${each.node}Tool` });

/** The calls of one agent are in one execution. */
async function useAgent() {
	const practice = await useClinic({ rateLimits: false });
	const executionId = randomUUID();
	const call = async (each: Step, options = {}) =>
		(await practice.run(asTool(each), { executionId, ...options })).json[0];
	return { ...practice, call };
}

describe('a tool that fails, with no setting,', () => {
	it.each([
		['a bad value', step('patient.getAll', { filters: { dateOfBirth: '31/02/1985' } }), /Birth/],
		['a bad write', taskStep({ dueDate: 'soon' }), /Due Date/],
		['a bad sheet', step('patient.import'), /./],
	])('tells the model of %s', async (_, each, text) => {
		const { call } = await useAgent();

		expect(await call(each)).toEqual({ error: expect.stringMatching(text) });
	});
});

describe("a link to a patient's file", () => {
	const LINK = expect.stringMatching(/^http/);

	it.each([
		['letter.get', { letterId: byId(SEED.letters.clinic) }],
		['letter.getAll', {}],
	])('is kept from the model by %s, and given by the ordinary node', async (name, parameters) => {
		const { call, run } = await useAgent();
		const [letter] = (await run(step(name, parameters))).json;

		expect(letter.download_url).toEqual(LINK);
		expect(await call(step(name, parameters))).toEqual({
			...letter,
			download_url: '(a file, whose link is withheld)',
		});
	});

	it.each([true, false])("is kept out of a form's answers (Simplify: %s)", async (simplify) => {
		const { call, clinic } = await useAgent();
		const text = 'As on https://example.com/advice';
		const answers = [
			{ digital_form_question_id: 'a', attachment_url: 'https://example.com/f?signature=s3' },
			{ digital_form_question_id: 'b', text_value: text },
		];
		const questions = [
			{ id: 'a', title: 'Photo' },
			{ id: 'b', title: 'Notes' },
		];
		const id = randomUUID();
		const body = { id, answers, digital_form: { id, questions } };
		clinic.faults.add({ kind: 'reply', path: /digital_form_responses/, status: 200, body });

		const given = JSON.stringify(
			await call(step('formResponse.get', { formResponseId: byId(id), simplify })),
		);

		expect(given).toContain(text);
		expect(given).toContain('withheld');
		expect(given).not.toContain('signature');
	});
});

it('a tool that makes a report gives its link', async () => {
	const { call } = await useAgent();
	const report = step('report.create', {
		additionalFields: { reportType: 'bookings', startDate: '2027-01-01', endDate: '2027-01-14' },
	});

	expect((await call(report)).attachment_url).toMatch(/^http/);
});

describe('a tool that is called twice', () => {
	const ring = (who) => taskStep({ content: `Ring ${who}` });
	const rung = ({ data }) => JSON.stringify(data.tasks.all()).match(/Ring (Ada|Ben)/g);

	it('creates the same record once, and another record as well', async () => {
		const { clinic, call } = await useAgent();
		const first = await call(ring('Ada'));
		await call(ring('Ben'));

		expect(await call(ring('Ada'))).toEqual({ ...first, was_replayed: true });
		expect(rung(clinic)).toEqual(['Ring Ada', 'Ring Ben']);
	});

	it('creates it again in another execution', async () => {
		const { clinic, call, run } = await useAgent();
		await call(ring('Ada'));
		await run(asTool(ring('Ada')));

		expect(rung(clinic)).toEqual(['Ring Ada', 'Ring Ada']);
	});

	it('creates what was refused the first time', async () => {
		const { clinic, call } = await useAgent();
		clinic.faults.add(FORBIDDEN);

		expect(await call(ring('Ada'))).toHaveProperty('error');
		expect(await call(ring('Ada'))).toHaveProperty('id');
		expect(rung(clinic)).toEqual(['Ring Ada']);
	});

	it('books again a visit that was canceled meanwhile', async () => {
		const { call } = await useAgent();
		const first = await call(book());
		await call(cancel(first.id));
		const second = await call(book());

		expect(second).toMatchObject({ status: first.status, start_time: first.start_time });
		expect(second.id).not.toBe(first.id);
	});

	it('makes every update, since one may undo another', async () => {
		const { clinic, call } = await useAgent();
		const listId = byId(SEED.lists.waiting);
		for (const name of ['One', 'Two', 'One'])
			await call(step('list.update', { listId, updateFields: { name } }));

		expect(clinic.data.lists.get(SEED.lists.waiting).name).toBe('One');
	});

	it('files two files of one size and title', async () => {
		const { call } = await useAgent();
		const letter = step('letter.create', { patientId: byId(SEED.patients.sian), title: 'Letter' });
		const one = await call(letter, { items: [fileItem('a.pdf')] });
		const other = await call(letter, { items: [fileItem('b.pdf')] });

		expect(new Set([one.id, other.id, undefined]).size).toBe(3);
	});
});
