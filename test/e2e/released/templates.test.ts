import { DateTime } from 'luxon';

import { SEED } from '../../../sandbox/clinic';
import type { TemplateRig } from '../support/templates';
import { byTitle, clearDiary, inHours } from '../support/templateChecks';
import { SETTINGS, withReleasedTemplate } from '../support/templates';

/** Markup, an expression and a replacement pattern, none of which may take effect. */
const ODD_NAME = { first_name: '=<b>Ann</b>', last_name: '{{ 1+1 }} $& <a href="x">Lee</a>' };
const AS_TYPED = `${ODD_NAME.first_name} ${ODD_NAME.last_name}`;
const AS_HTML = '=&lt;b&gt;Ann&lt;/b&gt; {{ 1+1 }} $&amp; &lt;a href="x"&gt;Lee&lt;/a&gt;';

const london = () => DateTime.now().setZone('Europe/London');
const shown = (time: string) =>
	DateTime.fromISO(time, { zone: 'Europe/London', locale: 'en-US' }).toFormat(
		'ccc d LLL yyyy, HH:mm',
	);

/** One patient who may be emailed, and four who may not. */
function addPatients({ clinic: { act } }: TemplateRig) {
	return {
		reachable: act.addPatient({ ...ODD_NAME, email: 'ann@example.com' }),
		others: [
			{ email: null },
			{ is_opted_out_of_sms: true },
			{ email: 'one@example.com, two@example.com' },
			{ email: 'one@example.com\r\nBcc: two@example.com' },
		].map((fields) => act.addPatient({ ...ODD_NAME, ...fields })),
	};
}

function expectTaskForEach(tasks, patients, words: string) {
	const owners = tasks.map(({ patient_id }) => patient_id);
	expect(owners.sort()).toEqual(patients.map(({ id }) => id).sort());
	for (const { content } of tasks) {
		expect(content).toContain(AS_HTML);
		expect(content).toContain(words);
	}
}

it.concurrent(
	'reminds by email, or else by a task',
	withReleasedTemplate('01-visit-reminder.json', async (rig) => {
		const { clinic, mail, activate, tasks } = rig;
		const { reachable, others } = addPatients(rig);
		clearDiary(rig);
		const { handled } = await activate();

		const start_time = inHours(23);
		for (const { id } of [...others, reachable]) {
			clinic.act.addBooking({ patient_id: id, start_time });
		}
		clinic.act.addBooking({ patient_id: null, start_time });
		clinic.act.addBooking({ start_time: inHours(26) });
		await handled(6);

		expect(mail.messages).toMatchObject([
			{
				from: SETTINGS.from_email,
				to: ['ann@example.com'],
				subject: `Your appointment on ${shown(start_time)}`,
				html: '',
			},
		]);
		const [{ text }] = mail.messages;
		expect(text).toContain(`Dear ${AS_TYPED},`);
		expect(text).toContain('With: Dr Ngozi Okafor\nWhere: Marylebone');
		expect(text).toContain(`${SETTINGS.practice_phone}.\n\n${SETTINGS.practice_name}`);
		expectTaskForEach(tasks(), others, `${shown(start_time)}. No email was sent.\nPhone: +44`);

		mail.refuse('No mail today');
		clinic.act.addBooking({ patient_id: reachable.id, start_time: inHours(22) });
		await handled(7);

		expectTaskForEach(tasks().slice(others.length), [reachable], 'No mail today');
	}),
);

it.concurrent(
	'offers each freed slot to those who have waited longest',
	withReleasedTemplate('02-offer-canceled-slot.json', async (rig) => {
		const { n8n, workflow, clinic, named, choose, activate, tasks } = rig;
		const { act } = clinic;
		const step = 'Get the waiting list';
		named(step).parameters.listId = await choose(step, 'searchLists', 'Waiting list');
		const join = (fields: object, hours: number) =>
			act.insert('listMembers', {
				list_id: SEED.lists.waiting,
				patient_id: act.addPatient(fields).id,
				created_at: inHours(hours),
			});
		join({ last_name: 'Sixth' }, -1);
		join({ last_name: 'Fifth', mobile: null }, -2);
		join({ ...ODD_NAME, mobile: '07700900777' }, -9000);
		const freed = [48, 72].map((hours) => act.addBooking({ start_time: inHours(hours) }));
		const { handled } = await activate();

		act.cancelBooking(SEED.bookings.coming, { reason: 'clinician_annual_leave' });
		for (const { id } of freed) act.cancelBooking(id, { reason: 'too_unwell' });
		await handled(2);
		// The trigger takes minutes to see a past visit's cancellation, so that event is pinned.
		const pinData = { 'A visit is canceled': [{ json: { start_time: inHours(-1) } }] };
		(await n8n.run({ ...workflow, pinData })).succeeded();

		const contents = tasks().map(({ content }) => content);
		expect(contents).toHaveLength(2);
		for (const { start_time } of freed) {
			const slot = `${shown(start_time)}, Consultation with Dr Ngozi Okafor`;
			const waiting = contents.find((content) => content.includes(slot)).split('\n');
			expect(waiting.slice(-6)).toEqual([
				'Waiting longest:',
				`${AS_HTML} +447700900777`,
				...Array(3).fill(expect.stringMatching(/(Demir|Baxter-Hale|Zhang) \+44/)),
				'Alex Fifth ',
			]);
		}
	}),
);

it.concurrent(
	'sends the intake form once to each patient who has not had it',
	withReleasedTemplate('03-intake-form.json', async (rig) => {
		const { clinic, named, choose, activate, tasks } = rig;
		const step = 'Send the intake form';
		named(step).parameters.digitalFormId = await choose(step, 'searchForms', 'New patient intake');
		const { reachable, others } = addPatients(rig);
		clinic.act.sendForm({ patient_id: reachable.id, digital_form_id: SEED.forms.scored });
		const seeded = clinic.data.formResponses.size;
		const sent = () => clinic.data.formResponses.all().slice(seeded);
		const { handled } = await activate();

		const start_time = inHours(50);
		const book = (patient_id: string) => clinic.act.addBooking({ patient_id, start_time }).id;
		const visits = [book(reachable.id), book(reachable.id)];
		for (const id of [SEED.patients.sian, ...others.map((patient) => patient.id)]) book(id);
		await handled(7);

		expect(sent()).toMatchObject([
			{ patient_id: reachable.id, digital_form_id: SEED.forms.intake, due_at: start_time },
		]);
		expect(visits).toContain(sent()[0].booking_id);
		expectTaskForEach(tasks(), others, 'It could not be sent');

		book(reachable.id);
		await handled(8);
		book(SEED.patients.wei);
		await handled(9);

		expect(sent().map(({ patient_id }) => patient_id)).toEqual([reachable.id, SEED.patients.wei]);
	}),
);

it.concurrent(
	'raises an urgent task for a high score only',
	withReleasedTemplate(
		'04-high-score-task.json',
		async ({ clinic, named, choose, activate, tasks }) => {
			const step = 'A form scores high';
			Object.assign(named(step).parameters.filters, {
				digitalFormId: await choose(step, 'searchForms', 'Wellbeing check'),
			});
			const { questions } = clinic.data.forms.get(SEED.forms.scored);
			const send = () => clinic.act.sendForm({ digital_form_id: SEED.forms.scored }).id;
			const responses = { 'Some days': send(), 'Every day': send() };
			const { handled } = await activate();

			for (const [answer, id] of Object.entries(responses)) {
				const answers = Object.fromEntries(questions.map(({ title }) => [title, answer]));
				clinic.act.completeForm(id, { answers });
			}
			const before = london().toISODate();
			await handled(1);

			expect(tasks()).toMatchObject([{ patient_id: SEED.patients.sian, is_urgent: true }]);
			expect(tasks()[0].content).toContain('scored 18 on "Wellbeing check"');
			expect([before, london().toISODate()]).toContain(tasks()[0].due_date);
		},
	),
);

it.concurrent(
	'follows up a missed visit by email, or else by a task',
	withReleasedTemplate('05-no-show-follow-up.json', async (rig) => {
		const { clinic, mail, activate, tasks } = rig;
		const { reachable, others } = addPatients(rig);
		const start_time = inHours(-2);
		const [attended, ...missed] = [reachable, reachable, ...others].map(({ id }) =>
			clinic.act.addBooking({ patient_id: id, start_time }),
		);
		const { handled } = await activate();

		clinic.act.setBookingStatus(attended.id, 'arrived');
		for (const { id } of missed) clinic.act.setBookingStatus(id, 'did_not_attend');
		await handled(5);

		expect(mail.messages).toMatchObject([
			{ to: ['ann@example.com'], subject: 'We missed you at Larkspur Clinic', html: '' },
		]);
		expect(mail.messages[0].text).toContain(`Dear ${AS_TYPED},`);
		expect(mail.messages[0].text).toContain(shown(start_time));
		expectTaskForEach(tasks(), others, 'they missed their visit');
	}),
);

it.concurrent(
	'makes a lead of an enquiry, and a task of one that is refused',
	withReleasedTemplate('06-web-enquiry.json', async ({ clinic, activate, tasks }) => {
		const seeded = clinic.data.leads.size;
		const { handled, submit } = await activate();
		const enquiry = {
			'First name': ODD_NAME.first_name,
			'Last name': ODD_NAME.last_name,
			Email: 'ann@example.com',
			Message: 'BP <120 & stable <script>alert(1)</script>',
		};
		const ticks = { Privacy: ['I have read the privacy notice'], Newsletter: ['Send me news'] };

		await submit({ ...enquiry, ...ticks, Phone: '+44 (0)7700 900123' }, { signedIn: false });
		await handled(1);
		await submit(enquiry, { signedIn: false });
		await submit({ ...enquiry, Phone: '0770 after six' }, { signedIn: false });
		await handled(3);

		const lead = { ...ODD_NAME, presenting_problem: enquiry.Message, referral_source: 'website' };
		expect(clinic.data.leads.all().slice(seeded)).toMatchObject([
			{
				...lead,
				email: 'ann@example.com',
				phone: '07700900123',
				is_signed_up_to_newsletters: true,
				organization_privacy_policy_consent_granted_at: expect.any(String),
			},
			{
				...lead,
				phone: null,
				is_signed_up_to_newsletters: false,
				organization_privacy_policy_consent_granted_at: null,
			},
		]);
		expectTaskForEach(tasks(), [{ id: null }], 'Phone: 0770 after six');
		expect(tasks()[0].content).toContain('BP &lt;120 &amp; stable &lt;script&gt;alert(1)');
	}),
);

it.concurrent(
	'files lab results in one batch, with a task for each file that fails',
	withReleasedTemplate('08-import-lab-files.json', async ({ clinic, activate, tasks }) => {
		const { sian, johnSmith } = SEED.patients;
		clinic.act.addPatient({ date_of_birth: '1984-06-12', nhs_number: '' });
		const seeded = clinic.data.testResults.size;
		const { handled, submit } = await activate();
		const file = (name: string) => new File([`%PDF ${name}`], name);
		const good = ['9990000026_1984-06-12_Blood count.pdf', '9990000034_1958-11-02_Vit_D 2.5.pdf'];
		const unmatched = [
			'9990000034_1984-06-12_Two patients mixed up.pdf',
			'9990000026_1984-13-45_No such day.pdf',
			'_1984-06-12_No number.pdf',
			'<b>scan {{ 1+1 }}.pdf',
		];
		const Files = [good[0], '9990000026_1984-06-12_Corrupt.pdf', ...unmatched, good[1]].map(file);

		expect(await submit({ Files }, { signedIn: false })).toBe(401);
		await submit({ Files });
		await handled(1);

		const results = clinic.data.testResults.all().slice(seeded).sort(byTitle);
		expect(results).toMatchObject([
			{ patient_id: sian, title: 'Blood count', status: 'awaiting_review' },
			{ patient_id: johnSmith, title: 'Vit D 2.5', status: 'awaiting_review' },
		]);
		expect(results.map(({ id }) => String(clinic.fileBytes(id)))).toEqual(
			good.map((name) => `%PDF ${name}`),
		);
		expect(clinic.requests.filter(({ path }) => path.endsWith('result_batches'))).toHaveLength(1);
		expect(clinic.sentEmails).toEqual([]);
		const urgent = (patient_id: string | null, words: string) =>
			expect.objectContaining({
				patient_id,
				is_urgent: true,
				content: expect.stringContaining(words),
			});
		expect(tasks()).toHaveLength(5);
		expect(tasks()).toEqual(
			expect.arrayContaining([
				urgent(sian, 'Corrupt.pdf'),
				urgent(sian, 'The file could not be read'),
				...unmatched.map((name) => urgent(null, name.replace('<b>', '&lt;b&gt;'))),
			]),
		);

		await submit({ Files: file('9990000042_1991-02-17_Alone.pdf') });
		await handled(2);
		await submit({ Files: file('9990000042_1991-02-18_Nobody.pdf') });
		await handled(3);

		expect(clinic.data.testResults.all().slice(seeded + 2)).toMatchObject([{ title: 'Alone' }]);
		expect(tasks().slice(5)).toEqual([urgent(null, 'Nobody.pdf')]);
	}),
);

it.concurrent(
	'raises a task for an invoice that becomes overdue',
	withReleasedTemplate('09-overdue-invoice.json', async ({ clinic, activate, tasks }) => {
		const { handled } = await activate();

		const { id, invoice_number } = clinic.data.invoices.get(SEED.invoices.unpaid);
		clinic.act.setInvoiceStatus(id, 'overdue', { title: AS_TYPED });
		await handled(1);

		expectTaskForEach(tasks(), [{ id: SEED.patients.oliver }], 'Outstanding: 45.00 GBP');
		expect(tasks()[0].content).toContain(`invoice ${invoice_number}`);
	}),
);

it.concurrent(
	"emails last week's report, or why there is none",
	withReleasedTemplate(
		'10-weekly-report.json',
		async ({ n8n, clinic, mail, workflow, activate }) => {
			await activate();
			const monday = london().startOf('week').minus({ days: 7 });
			const [start_date, end_date] = [monday, monday.plus({ days: 6 })].map((day) =>
				day.toISODate(),
			);

			(await n8n.run(workflow)).succeeded();
			clinic.faults.add({ kind: 'reply', path: '/v1/reports', status: 403, body: {} });
			(await n8n.run(workflow)).succeeded();

			const request = clinic.requests.find(({ path }) => path === '/v1/reports');
			expect(request.body).toEqual({ report_type: 'financial_summary', start_date, end_date });
			const content = clinic.fileBytes(clinic.data.files.all().at(-1).id);
			expect(mail.messages).toMatchObject([
				{
					from: SETTINGS.from_email,
					to: [SETTINGS.report_email],
					subject: `Weekly report: ${start_date} to ${end_date}`,
					attachments: [{ fileName: 'financial_summary.csv', content }],
				},
				{
					to: [SETTINGS.report_email],
					subject: 'The weekly report could not be made',
					text: expect.stringMatching(new RegExp(`${start_date} to ${end_date}[^]*Why: \\w`)),
				},
			]);
		},
	),
);
