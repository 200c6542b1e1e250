import { LATER_ENDPOINTS, SEED } from '../../sandbox/clinic';
import { ids, open, refusal, requestToken, TASK } from './caller';

const { patients, clinicians, staffMembers } = SEED;
const VISIT = {
	patient_id: patients.wei,
	service_id: SEED.services.consultation,
	service_variant_id: SEED.variants.consultation,
	start_time: '2027-06-01T09:00:00Z',
};
const IN_FULL = { ...VISIT, clinician_id: clinicians.okafor, end_time: '2027-06-01T09:30:00Z' };

describe.each([true, false])('set to %s,', (isOn) => {
	const openWith = (quirk) => open({ quirks: { [quirk]: isOn } });

	it('ignoresVariant decides what a booking takes from its variant', async () => {
		const { api } = await openWith('ignoresVariant');
		const { clinician, location, end_time } = (await api.post('/bookings', VISIT)).body;
		expect([clinician, location, end_time].map(Boolean)).toEqual([!isOn, !isOn, !isOn]);
	});

	it.each(['2027-05-20', '2027-06-08'])('keepsOldEnd decides the end on %s', async (day) => {
		const { clinic, api } = await openWith('keepsOldEnd');
		clinic.act.addBooking({ start_time: '2027-05-25T09:00:00Z' });
		const { id } = (await api.post('/bookings', IN_FULL)).body;
		const { body } = await api.patch(`/bookings/${id}`, { start_time: `${day}T09:00:00Z` });
		expect(body.end_time).toBe(isOn ? IN_FULL.end_time : `${day}T09:30:00Z`);
	});

	it('acceptsClashes decides whether a time is booked twice', async () => {
		const { api } = await openWith('acceptsClashes');
		await api.post('/bookings', IN_FULL);
		expect((await api.post('/bookings', IN_FULL)).status).toBe(isOn ? 201 : 422);
	});

	it('storesNotifyPatient decides whether the flag governs later emails', async () => {
		const { clinic, api } = await openWith('storesNotifyPatient');
		const { id } = (await api.post('/bookings', VISIT)).body;
		await api.patch(`/bookings/${id}`, { notify_patient: false });
		const { body } = await api.patch(`/bookings/${id}`, { status: 'arrived' });
		await api.post(`/bookings/${id}/cancellations`, { cancellation_reason: 'quote_declined' });
		expect(body.notify_patient).toBe(false);
		const later = isOn ? [] : ['booking_changed', 'booking_canceled'];
		expect(clinic.sentEmails.map(({ kind }) => kind)).toEqual(['booking_created', ...later]);
	});

	it('plainTextTasks decides whether tasks and notes are HTML', async () => {
		const { api } = await openWith('plainTextTasks');
		const content = 'A & B <none>';
		const task = await api.post('/human_tasks', { ...TASK, content });
		const note = await api.post('/notes', { patient_id: patients.wei, content });
		for (const { body } of [task, note]) expect(body.content).toBe(isOn ? content : 'A &amp; B ');
	});

	it('lacksLaterRevision decides whether the later endpoints exist', async () => {
		const { api } = await openWith('lacksLaterRevision');
		expect(LATER_ENDPOINTS).toHaveLength(2);
		for (const { path } of LATER_ENDPOINTS) {
			const { status } = await api.get(path.slice(3).replace(':id', SEED.invoices.paid));
			expect(status).toBe(isOn ? 404 : 200);
		}
	});
});

it('keeps all that an unkind clinic is sent, the room included', async () => {
	const { api } = await open();
	const room_id = SEED.locations.richmond;
	const { id } = (await api.post('/bookings', { ...IN_FULL, room_id })).body;
	const times = { start_time: '2027-06-02T09:00:00Z', end_time: '2027-06-02T10:00:00Z' };
	const { body } = await api.patch(`/bookings/${id}`, times);
	expect(body).toMatchObject({ ...times, room_id, clinician: { id: clinicians.okafor } });
});

it('replays a write with its first status until its key is forgotten', async () => {
	const { clinic, api, wait } = await open({ quirks: { forgetsKeysAfterMs: 1000 } });
	const write = () => api.post('/human_tasks', TASK, { key: 'one' });
	await write();
	wait(999);
	expect([(await write()).status, clinic.data.tasks.size]).toEqual([201, 1]);
	wait(1);
	await write();
	clinic.forgetIdempotencyKeys();
	await write();
	expect(clinic.data.tasks.size).toBe(3);
});

it('refuses a cursor that is older than cursorLifetimeMs', async () => {
	const { api, wait } = await open({ quirks: { cursorLifetimeMs: 1000 } });
	const cursor = (await api.get('/patients', { limit: 5 })).body.next_cursor;
	wait(1000);
	expect(await api.list('/patients', { cursor })).toHaveLength(7);
	wait(1);
	expect(refusal(await api.get('/patients', { cursor }))).toEqual([400, 'cursor']);
});

it.each([
	[undefined, [200, 201, 201]],
	['name', [200, 200, 201]],
	['email', [201, 201, 200]],
	['never', [201, 201, 201]],
])('finds an existing patient by patientMatching %s', async (patientMatching, expected) => {
	const { api } = await open({ quirks: { patientMatching } });
	const statuses = [];
	for (const person of [
		{ first_name: 'Wei', date_of_birth: '1980-10-14' },
		{ first_name: 'Wei', date_of_birth: '2010-01-01' },
		{ first_name: 'Mei', email: 'wei@example.com' },
	]) {
		statuses.push((await api.post('/patients', { last_name: 'Zhang', ...person })).status);
	}
	expect(statuses).toEqual(expected);
});

it('varies the first word of the request-id header', async () => {
	const { api } = await open({ quirks: { requestIdPrefix: 'Acme' } });
	expect((await api.get('/token')).headers.has('acme-developer-platform-api-request-id')).toBe(
		true,
	);
});

it('gives a disabled project no token', async () => {
	const { clinic } = await open();
	clinic.disableClient(clinic.credentials.clientId);
	expect((await requestToken(clinic.credentials)).status).toBe(403);
});

it('lists tasks newest first, by patient, assignee and completion', async () => {
	const { clinic, api } = await open();
	const assignees = [{ assignee_type: 'staff_member', assignee_id: staffMembers.nurse }];
	const [a, b, c] = ids(
		[{ patient_id: patients.wei }, { assignees }, {}].map((task) => clinic.act.addTask(task)),
	);
	clinic.act.completeTask(c);
	expect(ids(await api.list('/human_tasks'))).toEqual([c, b, a]);
	expect(ids(await api.list('/human_tasks', { patient_id: patients.wei }))).toEqual([a]);
	expect(ids(await api.list('/human_tasks', { staff_member_id: staffMembers.nurse }))).toEqual([b]);
	expect(await api.list('/human_tasks', { is_completed: true })).toMatchObject([
		{ id: c, completed_by_staff_member_id: staffMembers.reception },
	]);
});

it('offers a variant with no clinician of its own through two clinicians', async () => {
	const { api } = await open();
	const statuses = [];
	for (const clinician_id of Object.values(clinicians)) {
		const query = { clinician_id, service_variant_id: SEED.variants.vaccination };
		statuses.push((await api.get('/next_availability_slot', query)).status);
	}
	expect(statuses).toEqual([200, 200, 404]);
});

it('refunds a payment, converts a lead and takes a patient off a list', async () => {
	const { act, data } = (await open()).clinic;
	expect(act.refundPayment(SEED.payments.card, { amount: 500 }).status).toBe('partially_refunded');
	expect(act.refundPayment(SEED.payments.card)).toMatchObject({
		status: 'refunded',
		refunds: [{ amount: 500 }, { amount: 17_500 }],
	});
	expect(data.patients.get(act.convertLead(SEED.leads.referral).patient_id).last_name).toBe(
		'Clarke',
	);
	act.removeListMember(SEED.lists.waiting, patients.wei);
	expect(data.listMembers.get(SEED.listMembers.wei)).toBeUndefined();
});

it('shares every name and no id with a clinic that has an idSalt', async () => {
	const [usual, salted] = [(await open()).clinic, (await open({ idSalt: 'b' })).clinic];
	const found = ({ data }, pattern) =>
		JSON.stringify(Object.values(data).map((table) => table.all())).match(pattern);
	const [UUID, NAME] = [/[\da-f]{8}-[\da-f-]{27}/g, /name":"[^"]*"/g];
	expect(found(salted, UUID).filter((id) => found(usual, UUID).includes(id))).toEqual([]);
	expect(found(salted, NAME)).toEqual(found(usual, NAME));
	expect(salted.act.addBooking().patient_id).toBe(salted.ids.patients.sian);
});

it('serves a generated file of the size that is asked for', async () => {
	const { clinic, api } = await open();
	const { id } = clinic.act.addLetter({ bytes: Buffer.from('abc'), size: 1_000_000 });
	const file = await fetch((await api.get(`/letters/${id}`)).body.download_url);
	expect((await file.text()) === 'abc'.repeat(333_334).slice(0, 1_000_000)).toBe(true);
});
