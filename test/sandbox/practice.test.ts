import { KIND, SEED } from '../../sandbox/clinic';
import { ids, open, refusal } from './caller';

const { patients, clinicians, variants } = SEED;
const VISIT = {
	patient_id: patients.wei,
	service_id: SEED.services.consultation,
	service_variant_id: variants.consultation,
	start_time: '2027-03-29T08:00:00Z',
};
const SLOT = { clinician_id: clinicians.okafor, service_variant_id: variants.consultation };
const on = (date) => ({ start_date: date, end_date: date });

describe('bookings', () => {
	it('refuses a clash until the other booking is canceled', async () => {
		const { api } = await open({ quirks: KIND });
		const { id } = (await api.post('/bookings', VISIT)).body;
		const book = (start_time) => api.post('/bookings', { ...VISIT, start_time });
		expect(refusal(await book('2027-03-29T08:29:00Z'))).toEqual([422, 'start_time']);
		expect((await book('2027-03-29T07:30:00Z')).status).toBe(201);
		const cancel = () =>
			api.post(`/bookings/${id}/cancellations`, { cancellation_reason: 'other' });
		expect((await cancel()).body).toMatchObject({ status: 'canceled', cancellation_source: 'api' });
		expect((await cancel()).status).toBe(422);
		expect((await book('2027-03-29T08:29:00Z')).status).toBe(201);
	});

	it('moves a booking with its length, and not onto another', async () => {
		const { api } = await open({ quirks: KIND });
		const { id } = (await api.post('/bookings', VISIT)).body;
		const move = (start_time) => api.patch(`/bookings/${id}`, { start_time });
		expect((await move('2027-03-29T08:15:00Z')).body.end_time).toBe('2027-03-29T08:45:00Z');
		expect(refusal(await move('2027-03-29T10:30:00Z'))).toEqual([422, 'start_time']);
	});

	it.each([
		[{ service_variant_id: variants.followUp }, 'service_variant_id'],
		[{ end_time: VISIT.start_time }, 'end_time'],
		[{ start_time: '2027-03-29T09:00:00+01:00' }, 'start_time'],
		[{ start_time: undefined }, 'start_time'],
		[{ status: 'awaiting_recall' }, 'recall_due_date'],
	])('refuses a booking with %j', async (fields, param) => {
		const { api } = await open();
		expect(refusal(await api.post('/bookings', { ...VISIT, ...fields }))).toEqual([422, param]);
	});

	it('emails the patient unless told not to', async () => {
		const { clinic, api } = await open();
		const recall = {
			status: 'awaiting_recall',
			start_time: undefined,
			recall_due_date: '2027-09-01',
		};
		expect(
			(await api.post('/bookings', { ...VISIT, ...recall, notify_patient: false })).status,
		).toBe(201);
		await api.post('/bookings', VISIT);
		expect(clinic.sentEmails).toMatchObject([{ kind: 'booking_created', to: 'wei@example.com' }]);
	});
});

describe('the diary', () => {
	it('offers London hours on both sides of a clock change', async () => {
		const { api } = await open();
		const next = async (from_date) =>
			(await api.get('/next_availability_slot', { ...SLOT, from_date })).body.start_time;
		expect(await next('2027-03-26')).toBe('2027-03-26T09:00:00Z');
		expect(await next('2027-03-27')).toBe('2027-03-29T08:00:00Z');
	});

	it('takes bookings and unavailability out of the slots', async () => {
		const { api } = await open({ quirks: KIND });
		await api.post('/bookings', VISIT);
		const { id } = (
			await api.post('/availability_periods', {
				availability_type: 'unavailability',
				clinician_id: clinicians.okafor,
				start_time: '2027-03-29T09:00:00Z',
				end_time: '2027-03-29T18:00:00Z',
			})
		).body;
		const slots = () => api.list('/availability_slots', { ...SLOT, ...on('2027-03-29') });
		expect(await slots()).toMatchObject([{ start_time: '2027-03-29T08:30:00Z' }]);
		await api.patch(`/availability_periods/${id}`, { start_time: '2027-03-29T09:30:00Z' });
		expect(await slots()).toHaveLength(2);
		await api.send('DELETE', `/availability_periods/${id}`);
		expect(await slots()).toHaveLength(14);
	});

	it('repeats a period on the nth weekday, over at most 45 days', async () => {
		const { api } = await open({ empty: true });
		await api.post('/availability_periods', {
			availability_type: 'unavailability',
			clinician_id: clinicians.rahman,
			is_recurring: true,
			recurring_strategy: 'advanced',
			recurring_nth_day_in_month: 2,
			recurring_day_number_of_week: 4,
			recurring_start_date: '2027-04-08',
			recurring_start_time: '09:00:00',
			recurring_end_time: '10:00:00',
		});
		const agenda = (end_date) =>
			api.get('/clinician_agenda', {
				'clinician_ids[]': clinicians.rahman,
				start_date: '2027-04-01',
				end_date,
			});
		const away = (await agenda('2027-05-15')).body.data.filter(
			({ type }) => type === 'unavailability',
		);
		expect(away.map(({ start_time }) => start_time)).toEqual([
			'2027-04-08T08:00:00Z',
			'2027-05-13T08:00:00Z',
		]);
		expect(refusal(await agenda('2027-05-16'))).toEqual([400, 'end_date']);
	});

	it('finds no slot for a service that the clinician does not offer', async () => {
		const { api } = await open();
		const query = { ...SLOT, clinician_id: clinicians.rahman };
		expect((await api.get('/next_availability_slot', query)).status).toBe(404);
	});
});

describe('patients', () => {
	it('finds a patient by name and date of birth, and never a namesake', async () => {
		const { api } = await open();
		const create = (date_of_birth) =>
			api.post('/patients', { first_name: 'john', last_name: 'SMITH', date_of_birth });
		expect(await create('1958-11-02')).toMatchObject({
			status: 200,
			body: { id: patients.johnSmith },
		});
		expect(await create('1958-11-03')).toMatchObject({
			status: 201,
			body: { creation_source: 'api' },
		});
	});

	it('changes only the fields that are sent, and clears with null', async () => {
		const { api } = await open();
		const { body } = await api.patch(`/patients/${patients.sian}`, { mobile: null });
		expect(body).toMatchObject({ phone_number: null, email: 'sian@example.com' });
	});

	it('hides a locked connection until it is asked for', async () => {
		const { api } = await open();
		const path = `/patients/${patients.amara}/connections`;
		const { lockedGp } = SEED.connections;
		expect(ids(await api.list(path))).not.toContain(lockedGp);
		expect((await api.get(`${path}/${lockedGp}`)).status).toBe(404);
		const { riversideGp, parkGp } = SEED.organizations;
		expect((await api.post(path, { organization_id: riversideGp })).status).toBe(200);
		expect((await api.post(path, { organization_id: parkGp })).status).toBe(201);
		expect(ids(await api.list(path))).toContain(lockedGp);
	});

	it("keeps one patient's payor and booking from another", async () => {
		const { api } = await open();
		const payor = (await api.post(`/patients/${patients.wei}/payors`, { payor_type: 'patient' }))
			.body;
		expect(payor.formatted_payor_name).toBe('Wei Zhang');
		expect((await api.patch(`/patients/${patients.sian}/payors/${payor.id}`, {})).status).toBe(404);
		const connection = `/patients/${patients.sian}/connections/${SEED.connections.sian}`;
		expect(refusal(await api.patch(connection, { payor_id: payor.id }))).toEqual([422, 'payor_id']);
		const note = { patient_id: patients.wei, booking_id: SEED.bookings.past, content: 'Seen' };
		expect(refusal(await api.post('/notes', note))).toEqual([422, 'booking_id']);
	});

	it('holds a patient in a list once, and deletes the members with the list', async () => {
		const { clinic, api } = await open();
		const path = `/lists/${SEED.lists.waiting}`;
		const add = () => api.post(`${path}/members`, { patient_id: patients.sian });
		expect([(await add()).status, (await add()).status]).toEqual([201, 200]);
		await api.send('DELETE', `${path}/members/${SEED.listMembers.wei}`);
		expect(await api.list(`${path}/members`)).toHaveLength(3);
		expect((await api.send('DELETE', path)).status).toBe(204);
		expect(clinic.data.listMembers.size).toBe(0);
	});
});

it('updates only the notes that the API created', async () => {
	const { api } = await open();
	const update = async (id) => (await api.patch(`/notes/${id}`, { title: 'New' })).status;
	expect([await update(SEED.notes.api), await update(SEED.notes.staff)]).toEqual([200, 422]);
});

it('loses or converts a lead by the stages of its own pipeline', async () => {
	const { clinic, api } = await open();
	const move = (stage_id) => api.patch(`/leads/${SEED.leads.website}`, { stage_id });
	expect(refusal(await move(SEED.stages.accepted))).toEqual([422, 'stage_id']);
	expect((await move(SEED.stages.lost)).body.is_lost).toBe(true);
	const { patient_id } = (await move(SEED.stages.converted)).body;
	expect(clinic.data.patients.get(patient_id).last_name).toBe('Voss');
});

it('scores a completed form from its choices', async () => {
	const { clinic, api } = await open();
	const fields = { patient_id: patients.wei, digital_form_id: SEED.forms.scored };
	const { id } = (await api.post('/digital_form_responses', fields)).body;
	clinic.act.completeForm(id, { answers: { Worry: 'Every day', Pain: 'Some days' } });
	const { body } = await api.get(`/digital_form_responses/${id}`);
	expect(body).toMatchObject({ status: 'completed', total_score: 4 });
	expect(() => clinic.act.completeForm(id, { answers: { Typo: 1 } })).toThrow('no question "Typo"');
});

it('settles an invoice with its payments', async () => {
	const { clinic } = await open();
	const invoice = clinic.act.addInvoice({ total: 100 });
	clinic.act.addPayment({ invoice_id: invoice.id, amount: 40 });
	expect(invoice).toMatchObject({ status: 'partially_paid', total_outstanding: 60 });
	clinic.act.addPayment({ invoice_id: invoice.id });
	expect(invoice).toMatchObject({ status: 'paid', total_paid: 100 });
});
