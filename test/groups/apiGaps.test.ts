import { SEED } from '../../sandbox/clinic';
import { byId, rowsOf, step, taskStep } from '../support/steps';
import { useClinic } from '../support/useClinic';

const patientId = byId(SEED.patients.sian);

describe('filters that the API lacks', () => {
	it('find invoices by status, before Limit', async () => {
		const { clinic, run } = await useClinic({ empty: true, quirks: { listOrder: 'oldestFirst' } });
		for (let count = 0; count < 120; count++) clinic.act.addInvoice({ status: 'paid' });
		for (const status of ['overdue', 'unpaid', 'overdue']) clinic.act.addInvoice({ status });
		const filters = { statuses: ['overdue', 'unpaid'] };
		const { json } = await run(step('invoice.getAll', { limit: 2, filters }));

		expect(json.map(({ status }) => status)).toEqual([
			expect.stringMatching(/overdue|unpaid/),
			expect.stringMatching(/overdue|unpaid/),
		]);
	});

	it('refuse a blank status, which would list paid invoices too', async () => {
		const { run } = await useClinic();
		const filters = { statuses: '={{ $json.missing }}' };
		const { error } = await run(step('invoice.getAll', { filters }));

		expect(error.message).toContain("'Status' is empty");
	});

	it('find a lead by email, either number or stage, and refuse a blank', async () => {
		const { clinic, run } = await useClinic({ empty: true });
		for (let count = 0; count < 5; count++) clinic.act.addLead();
		const { id } = clinic.act.addLead({
			email: 'Ada@Example.com',
			mobile: '07700900111',
			phone: '02079460111',
			stage_id: SEED.stages.contacted,
		});
		const find = (filters) => run(step('lead.getAll', { limit: 1, filters }));

		for (const filters of [
			{ email: 'ada@example.com' },
			{ phoneNumber: '+44 7700 900111' },
			{ phoneNumber: '020 7946 0111' },
			{ stageId: byId(SEED.stages.contacted) },
		]) {
			expect((await find(filters)).json).toMatchObject([{ id }]);
		}
		expect((await find({ email: 'ada@example.com', phoneNumber: '07700900112' })).json).toEqual([]);
		expect((await find({ email: '' })).error.message).toMatch(/'Email' is empty/);
	});

	it('hold for tasks where the API ignores them', async () => {
		const ignoreFilters = ['is_completed', 'staff_member_id'];
		const { clinic, run } = await useClinic({ empty: true, quirks: { ignoreFilters } });
		const assignee_id = SEED.staffMembers.nurse;
		const add = () =>
			clinic.act.addTask({ assignees: [{ assignee_type: 'staff_member', assignee_id }] });
		const { id } = add();
		clinic.act.completeTask(add().id);
		clinic.act.addTask();
		const filters = { isCompleted: false, staffMemberId: byId(assignee_id) };

		expect((await run(step('task.getAll', { filters }))).json).toMatchObject([{ id }]);
	});
});

it("says plainly where a practice's API lacks an operation", async () => {
	const { run } = await useClinic({ quirks: { lacksLaterRevision: true } });
	const invoice = await run(step('invoice.get', { invoiceId: byId(SEED.invoices.unpaid) }));

	expect((await run(step('task.getAll'))).error.message).toMatch(/API cannot list these records/);
	expect(invoice.error.message).toMatch(/API cannot read it by its ID/);
});

describe('the text of a task or a note', () => {
	async function stored(content: string, plainTextTasks: boolean) {
		const { run } = await useClinic({ quirks: { plainTextTasks } });
		const note = step('note.create', { patientId, additionalFields: { content } });
		return [(await run(taskStep({ content }))).json[0].content, (await run(note)).json[0].content];
	}

	it('is stored as typed where the API keeps plain text', async () => {
		const content = 'BP <120 & K > 5, R&D\nCall back';
		expect(await stored(content, true)).toEqual([content, content]);
	});

	it('loses nothing where the API reads HTML', async () => {
		const html = 'Allergies: &lt;none&gt; &amp;lt; &amp;#60 &lt;!-- &lt;120';
		expect(await stored('Allergies: <none> &lt; &#60 <!-- <120', false)).toEqual([html, html]);
	});
});

it('takes a patient off a list, however often they are on it, and nobody else', async () => {
	const { clinic, run } = await useClinic();
	const before = clinic.data.listMembers.all();
	const patient_id = clinic.act.addPatient().id;
	const list_id = SEED.lists.waiting;
	rowsOf(2).forEach(() => clinic.act.insert('listMembers', { list_id, patient_id }));
	const parameters = { listId: byId(list_id), patientId: byId(patient_id) };
	const dry = await run(
		step('listMember.removePatient', { ...parameters, options: { dryRun: true } }),
	);
	const { json } = await run(step('listMember.removePatient', parameters), { rows: rowsOf(2) });

	expect(dry.json).toMatchObject([{ dry_run: true }, { dry_run: true }]);
	expect(json).toEqual([{ deleted: true }, { deleted: false }]);
	expect(clinic.data.listMembers.all()).toEqual(before);
});

it('tells a new connection from one that existed', async () => {
	const { run } = await useClinic();
	const organizationId = byId(SEED.organizations.parkGp);
	const { json } = await run(step('connection.create', { patientId, organizationId }), {
		rows: rowsOf(2),
	});

	expect(json).toMatchObject([{ was_created: true }, { was_created: false }]);
});
