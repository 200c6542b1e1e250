import { SEED } from '../../sandbox/clinic';
import { open, TASK } from './caller';

const pageOf = async (clinic) => (await fetch(`${clinic.url}/sandbox`)).text();
const press = (clinic, name, headers = {}) =>
	fetch(`${clinic.url}/sandbox/${name}`, { method: 'POST', headers });

it.each([
	['book', { status: 'confirmed' }],
	['book-tomorrow', { start_time: '2027-03-27T08:01:00Z' }],
	['cancel-booking', { status: 'canceled', cancellation_source: 'patient' }],
	['reschedule-booking', { updated_at: '2027-03-26T08:00:00Z' }],
	['bring-forward', { start_time: '2027-03-27T07:00:00Z' }],
	['book-video', { is_remote: true }],
	['patient-deceased', { status: 'canceled', cancellation_reason: 'patient_deceased' }],
	['complete-sent-form', { status: 'completed' }],
	['no-show', { status: 'did_not_attend' }],
	['complete-form', { status: 'completed', total_score: 18 }],
	['new-patient', { first_name: 'Alex' }],
	['new-lead', { lead_type: 'inquiry' }],
	['move-lead', { last_name: 'Voss', updated_at: '2027-03-26T08:00:00Z' }],
	['invoice-overdue', { status: 'overdue' }],
	['payment', { status: 'paid' }],
	['abnormal-result', { test_result_items: [{ is_abnormal: true }] }],
	['failed-import', { total_count: 2 }],
])('has a %s button that works however often it is pressed', async (name, record) => {
	const { clinic } = await open();
	expect(await pageOf(clinic)).toContain(`formaction="/sandbox/${name}"`);
	for (let count = 0; count < 5; count++) {
		expect(await (await press(clinic, name)).json()).toMatchObject(record);
	}
	const page = await press(clinic, name, { accept: 'text/html' });
	const people = [...clinic.data.patients.all(), ...clinic.data.leads.all()];
	const [done] = /Done: [^<]*/.exec(await page.text());
	expect(people.some(({ last_name }) => done.includes(last_name))).toBe(true);
});

it('says so when a call finds its template unpublished, or no n8n', async () => {
	const { clinic: other } = await open({ empty: true });
	const webhooks = { url: `${other.url}/sandbox/webhook`, user: 'staff', password: 'invented' };
	const { clinic } = await open({ webhooks });
	const call = async () => (await press(clinic, 'ask-ai', { accept: 'text/html' })).text();

	expect(await call()).toContain('Connell: Nobody answered, so publish the template first.');
	await other.goDown();
	expect(await call()).toContain('Connell: n8n did not answer.');
});

it('keeps one calendar entry for each id, as text', async () => {
	const { clinic } = await open({ empty: true });
	const send = (method, id, title) =>
		fetch(`${clinic.url}/sandbox/calendar/${id}`, { method, body: JSON.stringify({ title }) });
	for (const [id, title] of ['a1', 'b2', 'a3']) await send('PUT', id, `<i>${title}`);
	await send('DELETE', 'b', '');

	expect((await pageOf(clinic)).match(/&lt;i&gt;\d/g)).toEqual(['&lt;i&gt;3']);
});

it('takes a browser back to the page, which says what was done', async () => {
	const { clinic } = await open();
	const page = await press(clinic, 'new-lead', { accept: 'text/html', origin: clinic.url });
	expect(await page.text()).toContain('Done: Receive an enquiry. Alex Enquirer 4.');
});

it('shows tasks and names as text', async () => {
	const { clinic, api } = await open();
	const patient_id = clinic.act.addPatient({ first_name: '<img src=x>' }).id;
	await api.post('/human_tasks', { ...TASK, content: '&lt;b&gt; &amp; <i>co</i>', patient_id });
	expect(await pageOf(clinic)).toContain('<td>&lt;b&gt; &amp; co</td><td>&lt;img src=x&gt;');
});

it('books each first visit for someone who can be sent the intake form', async () => {
	const { clinic, api } = await open();
	const booked = new Set();
	for (let count = 0; count < 6; count++) {
		const { patient_id } = await (await press(clinic, 'book')).json();
		booked.add(patient_id);
		expect(await api.list('/digital_form_responses', { patient_id })).toEqual([]);
		expect(clinic.data.patients.get(patient_id).email).toContain('@');
	}
	expect(booked.size).toBe(6);
});

it('leaves a deceased patient another visit, which no button touches', async () => {
	const { clinic } = await open();
	const { patient_id } = await (await press(clinic, 'patient-deceased')).json();
	for (let count = 0; count < 6; count++) await press(clinic, 'cancel-booking');
	const visits = clinic.data.bookings.all().filter((visit) => visit.patient_id === patient_id);
	expect(visits.map(({ status }) => status)).toEqual(['canceled', 'confirmed']);
});

it('shows what workflows made, as text', async () => {
	const { clinic, api } = await open();
	const name = { first_name: '<i>', last_name: 'Lee' };
	const patient_id = (await api.post('/patients', name)).body.id;
	await api.post('/leads', name);
	await api.post('/test_results', { patient_id, title: '<i>' });
	await api.post('/digital_form_responses', { patient_id, digital_form_id: SEED.forms.intake });
	await api.post('/bookings', {
		patient_id,
		service_id: SEED.services.consultation,
		service_variant_id: SEED.variants.consultation,
		start_time: '2027-06-01T09:00:00Z',
	});

	const page = await pageOf(clinic);

	const showing = page.split('<section id="').filter((part) => part.includes('&lt;i&gt; Lee'));
	expect(showing.map((part) => part.split('"')[0])).toEqual([
		'emails-from-the-practice-software',
		'bookings',
		'forms',
		'test-results',
		'leads',
		'patients',
	]);
	expect(page).toContain('Tue 1 Jun 2027, 10:00');
	expect(page).not.toContain('<i>');
});

it('shows caught emails as text, and offers their attachments as downloads', async () => {
	const file = { fileName: '"><i>.html', contentType: 'text/csv', content: Buffer.from('<i>1') };
	const mail = {
		from: '<i>',
		to: ['<i>'],
		subject: '<i>2',
		text: '<i>3',
		html: '',
		attachments: [file],
	};
	const htmlOnly = { ...mail, text: '', html: '<i>&lt;i&gt;4</i>', attachments: [] };
	const { clinic } = await open({ caughtMail: [htmlOnly, mail] });

	const page = await pageOf(clinic);
	const saved = await fetch(clinic.url + /\/sandbox\/attachments[^"]*/.exec(page)[0]);

	for (const number of [1, 2, 3, 4]) expect(page).toContain(`&lt;i&gt;${number}`);
	expect(page).not.toContain('<i>');
	expect(saved.headers.get('content-type')).toBe('application/octet-stream');
	expect(await saved.text()).toBe('<i>1');
	expect((await fetch(`${clinic.url}/sandbox/attachments/0/0`)).status).toBe(404);
});

it('offers a lab file that is named for its patient', async () => {
	const { clinic } = await open();
	const file = await fetch(clinic.url + /\/sandbox\/lab-files[^"]*/.exec(await pageOf(clinic))[0]);
	expect(file.headers.get('content-disposition')).toContain('"9990000026_1984-06-12_Full blood');
});

it.each([
	{ origin: 'https://example.com' },
	{ origin: 'null' },
	{ 'sec-fetch-site': 'cross-site' },
])('refuses a post with %j', async (headers) => {
	const { clinic } = await open({ empty: true });
	expect((await press(clinic, 'new-lead', headers)).status).toBe(403);
	expect(clinic.data.leads.size).toBe(0);
});
