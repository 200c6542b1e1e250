import { open, TASK } from './caller';

const pageOf = async (clinic) => (await fetch(`${clinic.url}/sandbox`)).text();
const press = (clinic, name, headers = {}) =>
	fetch(`${clinic.url}/sandbox/${name}`, { method: 'POST', headers });

it.each([
	['book', { status: 'confirmed' }],
	['book-tomorrow', { start_time: '2027-03-27T08:01:00Z' }],
	['cancel-booking', { status: 'canceled', cancellation_source: 'patient' }],
	['reschedule-booking', { updated_at: '2027-03-26T08:00:00Z' }],
	['no-show', { status: 'did_not_attend' }],
	['complete-form', { status: 'completed', total_score: 18 }],
	['new-patient', { first_name: 'Alex' }],
	['new-lead', { lead_type: 'inquiry' }],
	['move-lead', { last_name: 'Voss', updated_at: '2027-03-26T08:00:00Z' }],
	['invoice-overdue', { status: 'overdue' }],
	['payment', { status: 'succeeded' }],
	['abnormal-result', { test_result_items: [{ is_abnormal: true }] }],
	['failed-import', { total_count: 2 }],
])('has a %s button that works however often it is pressed', async (name, record) => {
	const { clinic } = await open();
	expect(await pageOf(clinic)).toContain(`formaction="/sandbox/${name}"`);
	for (let count = 0; count < 5; count++) {
		expect(await (await press(clinic, name)).json()).toMatchObject(record);
	}
});

it('takes a browser back to the page, which says what was done', async () => {
	const { clinic } = await open();
	const page = await press(clinic, 'new-lead', { accept: 'text/html', origin: clinic.url });
	expect(await page.text()).toContain('Done: Receive an enquiry');
});

it('shows tasks and names as text', async () => {
	const { clinic, api } = await open();
	const patient_id = clinic.act.addPatient({ first_name: '<img src=x>' }).id;
	await api.post('/human_tasks', { ...TASK, content: '&lt;b&gt; &amp; <i>co</i>', patient_id });
	expect(await pageOf(clinic)).toContain('<td>&lt;b&gt; &amp; co</td><td>&lt;img src=x&gt;');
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
