import { answersByTitle } from '../../nodes/PracticeForms/answers';
import { SEED } from '../../sandbox/clinic';
import { byId, step } from '../support/steps';
import { useClinic } from '../support/useClinic';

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
