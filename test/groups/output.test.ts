import { answersByTitle } from '../../nodes/shared/model/answers';
import { SEED } from '../../sandbox/clinic';
import { isAbnormal } from '../../nodes/shared/model/abnormal';
import { fieldsFor, operations } from '../support/catalog';
import { byId, rowsOf, step } from '../support/steps';
import { useClinic } from '../support/useClinic';

const patientId = byId(SEED.patients.sian);

describe('Simplify', () => {
	it('gives a booking what a reminder needs', async () => {
		const { clinic, run } = await useClinic();
		const patient = clinic.act.addPatient({
			first_name: 'Ada',
			last_name: 'Quill',
			email: 'ada@example.com',
			mobile: '07700900555',
			mobile_country_dial_code: 'GB',
			is_opted_out_of_sms: true,
		});
		const { id } = clinic.act.addBooking({
			patient_id: patient.id,
			start_time: '2040-07-02T08:00:00Z',
		});
		const { json } = await run(step('booking.get', { bookingId: byId(id) }));

		expect(json[0]).toMatchObject({
			id,
			patient_name: 'Ada Quill',
			patient_email: 'ada@example.com',
			patient_phone_number: '+447700900555',
			patient_is_opted_out_of_sms: true,
			start_time_london: 'Mon 2 Jul 2040, 09:00',
			clinician_name: expect.stringMatching(/\w/),
			service_name: expect.stringMatching(/\w/),
		});
	});

	it('gives money in major units beside minor', async () => {
		const { clinic, run } = await useClinic();
		const patient = clinic.act.addPatient({});
		clinic.act.addInvoice({ patient_id: patient.id, total: 12_345 });
		const { json } = await run(
			step('invoice.getAll', { filters: { patientId: byId(patient.id) } }),
		);

		expect(json).toMatchObject([{ total: 12_345, total_major: 123.45 }]);
	});

	it("keeps what a result's item means, and counts an unflagged value outside its range", async () => {
		const { run } = await useClinic();
		const sodium = {
			observationName: 'Sodium',
			observationCode: 'NA',
			observationValue: '118',
			referenceRangeLowerBound: '133',
			referenceRangeUpperBound: '146',
			status: 'pending',
			notes: 'Haemolysed',
			observedAt: '2026-01-05T08:30:00Z',
		};
		const additionalFields = { testResultItems: { item: [sodium] } };
		const { json } = await run(
			step('testResult.create', { patientId, title: 'Salts', additionalFields }),
		);

		expect(json[0]).toMatchObject({ has_abnormal_item: true, updated_at: expect.any(String) });
		expect(json[0].test_result_items).toMatchObject([
			{
				observation_code: 'NA',
				reference_range_lower_bound: 133,
				reference_range_upper_bound: 146,
				is_abnormal: null,
				is_outside_range: true,
				status: 'pending',
				notes: 'Haemolysed',
				observed_at: sodium.observedAt,
			},
		]);
	});

	it("shows a lead's withdrawn consent, and that it is lost", async () => {
		const { clinic, run } = await useClinic();
		const facts = {
			gdpr_consent_withdrawn_at: '2026-01-05T08:30:00Z',
			is_signed_up_to_newsletters: true,
			is_lost: true,
		};
		const { id, updated_at } = clinic.act.addLead(facts);

		expect((await run(step('lead.get', { leadId: byId(id) }))).json).toMatchObject([
			{ ...facts, updated_at },
		]);
	});

	it('shows who pays an invoice and how, and only the refunds that went through', async () => {
		const { clinic, run } = await useClinic();
		const patient_id = clinic.act.addPatient().id;
		const facts = { payor_type: 'insurance_company', booking_ids: [SEED.bookings.past] };
		const { id, payment_url } = clinic.act.addInvoice({ patient_id, ...facts });
		const payment = clinic.act.addPayment({ invoice_id: id });
		clinic.act.refundPayment(payment.id, { amount: 1000 });
		clinic.act.refundPayment(payment.id, { amount: 250 });
		clinic.act.refundPayment(payment.id, { amount: 4000, status: 'failed' });
		const filters = { patientId: byId(patient_id) };

		expect((await run(step('invoice.getAll', { filters }))).json).toMatchObject([
			{ ...facts, payment_url },
		]);
		expect((await run(step('payment.getAll', { filters }))).json).toMatchObject([
			{ refunded_amount: 1250, refunded_amount_major: 12.5 },
		]);
	});

	it("leaves the API's record untouched when it is off, unknown fields included", async () => {
		const { clinic, run } = await useClinic();
		const record = { id: SEED.patients.sian, sex: 'undisclosed', added_later: { a: [1] } };
		clinic.faults.add({ kind: 'reply', status: 200, body: record });

		expect(
			(await run(step('patient.get', { patientId: byId(record.id), simplify: false }))).json,
		).toEqual([record]);
	});
});

it("keys a form's answers by question title, losing none", () => {
	const choices = [
		{ id: 'a', title: 'Cough' },
		{ id: 'b', title: 'Fever' },
	];
	const questions = [
		{ id: '0', title: 'Welcome', question_type: 'information_statement' },
		{ id: '1', title: 'Symptoms', question_type: 'multiple_choice_input', choices },
		{ id: '2', title: 'Details', question_type: 'text_input' },
		{ id: '3', title: 'Details', question_type: 'text_input' },
		{ id: '4', title: 'Units a week', question_type: 'number_input' },
		{ id: '5', title: 'I agree', question_type: 'consent_required' },
		{ id: '6', title: 'Skipped', question_type: 'date_input' },
	];
	const answers = [
		{ digital_form_question_id: '1', digital_form_question_choice_id: 'a' },
		{ digital_form_question_id: '1', digital_form_question_choice_id: 'b' },
		{ digital_form_question_id: '2', text_value: 'Since May' },
		{ digital_form_question_id: '3', text_value: 'None' },
		{ digital_form_question_id: '4', numerical_value: 0 },
		{ digital_form_question_id: '5', has_consented: false },
	];

	expect(answersByTitle({ digital_form: { questions }, answers })).toEqual({
		Symptoms: ['Cough', 'Fever'],
		Details: 'Since May',
		'Details (2)': 'None',
		'Units a week': 0,
		'I agree': false,
		Skipped: null,
	});
});

it.each([
	[null, 118, 133, 146, null, true],
	['=', 147, 133, 146, null, true],
	[null, 133, 133, 146, null, false],
	[null, 146, 133, 146, null, false],
	[null, 0, 1, null, null, true],
	[null, 1, null, 0, null, true],
	[null, null, 133, 146, null, null],
	[null, 118, null, null, null, null],
	[null, 118, null, null, false, false],
	['<', 133, 133, 146, null, true],
	['<', 0.5, 0, 5, null, false],
	['<', 10, null, 5, null, null],
	['<', 10, 5, 30, null, null],
	['>', 146, 133, 146, null, true],
	['>', 90, 60, null, null, false],
	['>', 30, 60, null, null, null],
	[null, 140, 133, 146, true, true],
	[null, 118, 133, 146, false, false],
])('judges %s %s in %s to %s, flagged %s, as abnormal: %s', (sign, value, from, to, flag, is) => {
	expect(
		isAbnormal({
			observation_value_precision: sign,
			observation_value: value,
			reference_range_lower_bound: from,
			reference_range_upper_bound: to,
			is_abnormal: flag,
		}),
	).toBe(is);
});

describe('Include Patient', () => {
	it('takes one request for 25 patients, and keeps an invoice whose patient is gone', async () => {
		const { clinic, run, sent } = await useClinic({ empty: true });
		const patients = rowsOf(51).map(({ index }) =>
			clinic.act.addPatient({ last_name: `N${index}` }),
		);
		for (const { id } of [...patients, ...patients]) clinic.act.addInvoice({ patient_id: id });
		clinic.act.remove('patients', patients[0].id);
		const { json } = await run(step('invoice.getAll', { returnAll: true, includePatient: true }));

		expect(json).toHaveLength(102);
		expect(sent('GET', /patients/)).toHaveLength(3);
		for (const { patient_id, patient_name } of json) {
			const index = patients.findIndex(({ id }) => id === patient_id);
			expect(patient_name).toBe(index === 0 ? null : `Alex N${index}`);
		}
	});

	it('works for one invoice too', async () => {
		const { run } = await useClinic();
		const parameters = { invoiceId: byId(SEED.invoices.unpaid), includePatient: true };

		expect((await run(step('invoice.get', parameters))).json).toMatchObject([
			{ patient_name: expect.stringContaining('Oliver') },
		]);
	});

	it('nests the whole patient in a raw payment, although the API ignores the ids', async () => {
		const { run } = await useClinic({ quirks: { ignoreFilters: ['ids[]'] } });
		const parameters = { filters: { patientId }, includePatient: true, simplify: false };

		expect((await run(step('payment.getAll', parameters))).json[0]).toMatchObject({
			object: 'payment',
			patient: { id: patientId.value, first_name: 'Siân' },
		});
	});
});

describe('Output, in an AI tool', () => {
	const lookUp = (parameters) => ({
		...step('patient.get', { patientId, ...parameters }),
		node: 'practicePatientsTool',
	});

	it.each([1, 2])('gives the record in each of its forms on version %d', async (version) => {
		const { run } = await useClinic();
		const outputOf = async (parameters) => (await run({ ...lookUp(parameters), version })).json[0];

		expect(Object.keys(await outputOf({}))).not.toContain('object');
		expect(await outputOf({ output: 'raw' })).toMatchObject({ object: 'patient' });
		expect(await outputOf({ output: 'fields', selectedFields: ['first_name'] })).toEqual({
			id: patientId.value,
			first_name: 'Siân',
		});
	});

	it('leaves a saved Simplify switch in force', async () => {
		const { run } = await useClinic();
		const saved = { ...lookUp({ simplify: false }), version: 1 };

		expect((await run(saved)).json).toMatchObject([{ object: 'patient' }]);
	});

	it('is offered with fields to choose wherever there is Simplify', () => {
		const lacking = operations.filter(({ node, name, fields }) => {
			const [resource, operation] = name.split('.');
			const inTool = fieldsFor(node, { resource, operation, '@tool': true });
			const choices = inTool.find((field) => field.name === 'selectedFields')?.options ?? [];
			return fields.some((field) => field.name === 'simplify') && choices.length === 0;
		});
		expect(lacking.map(({ name }) => name)).toEqual([]);
	});
});
