import { SEED } from '../../../sandbox/clinic';
import { addDays, londonDate, weekdayOf } from '../../../sandbox/clinic/time';
import { EXPECTED_FIGURES, FORTNIGHT, makeFiguresAwkward } from '../../support/awkwardFigures';
import { byTitle, mailToStaff, refuse } from '../support/templateChecks';
import { SETTINGS, withTemplate } from '../support/templates';

it.concurrent(
	'makes a lead of an enquiry, or else a task, or else an email to staff',
	withTemplate('06-web-enquiry.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const seeded = clinic.data.leads.size;
		const { handled, submit } = await activate();
		const Message = 'BP <120 & stable <script>alert(1)</script>';
		const enquire = (Phone: string) =>
			submit(
				{ 'First name': 'Ann', 'Last name': 'Lee', Email: 'ann@example.com', Phone, Message },
				{ signedIn: false },
			);

		await enquire('07700 900123');
		await enquire('0770 after six');
		await handled(2);
		refuse(rig, /^\/v1\//, 2);
		await enquire('07700 900124');
		await handled(3);

		expect(clinic.data.leads.all().slice(seeded)).toMatchObject([
			{ phone: '07700900123', presenting_problem: Message, is_signed_up_to_newsletters: false },
		]);
		expect(tasks()).toMatchObject([
			{ content: expect.stringMatching(/0770 after six[^]*stable &lt;script&gt;alert/) },
		]);
		expect(mailToStaff(rig)).toMatchObject([{ text: expect.stringContaining(Message) }]);
	}),
);

it.concurrent(
	'files each lab file once, gives the true reason for each that it does not, and counts them',
	withTemplate('08-import-lab-files.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const { sian, johnSmith } = SEED.patients;
		const twin = { date_of_birth: '1970-01-02', nhs_number: '9990000468' };
		[twin, twin].forEach((fields) => clinic.act.addPatient(fields));
		const seeded = clinic.data.testResults.size;
		const filed = () => clinic.data.testResults.all().slice(seeded).sort(byTitle);
		const file = (name: string) => new File([`%PDF ${name}`], name);
		const taskFor = (name: string) => tasks().find(({ content }) => content.includes(name));
		const good = ['999 000 0026_12.06.1984_Blood_count.pdf', '9990000034_1958-11-02.pdf'];
		const reasons = {
			'9990000026_1984-06-12_Corrupt.pdf': 'The file could not be read',
			'9990000034_1984-06-12_Mixed up.pdf': 'No patient has all of these details',
			'9990000468_02-01-1970_Twins.pdf': '2 patients have these details',
			'9990000026_1984-13-45_No such day.pdf': "'Date of Birth'",
			'_1984-06-12_No number.pdf': 'its name does not start with',
			'scan {{ 1+1 }}.pdf': 'its name does not start with',
		};
		const names = [good[0], ...Object.keys(reasons), good[1]];
		const { handled, submit } = await activate();
		let uploads = 0;
		/** Gives the email that says what became of each. */
		async function upload(Files: File[]) {
			await submit({ Files });
			await handled(++uploads);
			return mailToStaff(rig).at(-1).text;
		}

		expect(await submit({ Files: file(good[0]) }, { signedIn: false })).toBe(401);
		const receipt = await upload(names.map(file));

		expect(receipt.split('\n')).toEqual(
			expect.arrayContaining([
				"Files that arrived: 8. In patients' records: 2. Not filed: 6.",
				...names.map((name) => `${good.includes(name) ? 'Filed' : 'NOT FILED'}: ${name}`),
			]),
		);
		expect(filed()).toMatchObject([
			{ patient_id: sian, title: 'Blood count', status: 'awaiting_review' },
			{ patient_id: johnSmith, title: 'Lab result' },
		]);
		expect(filed().map(({ id }) => String(clinic.fileBytes(id)))).toEqual(
			good.map((name) => `%PDF ${name}`),
		);
		expect(tasks()).toHaveLength(Object.keys(reasons).length);
		for (const [name, reason] of Object.entries(reasons)) {
			expect(taskFor(name)).toMatchObject({
				is_urgent: true,
				patient_id: name.includes('Corrupt') ? sian : null,
				content: expect.stringContaining(reason),
			});
		}

		refuse(rig, '/v1/patients');
		await upload([file('9990000026_1984-06-12_Down.pdf')]);
		refuse(rig, '/v1/human_tasks');
		await upload([file('unnamed.pdf')]);

		expect(taskFor('Down.pdf').content).toContain('Not today');
		expect(mailToStaff(rig).at(-2).text).toMatch(/unnamed\.pdf[^]*Not today/);

		// n8n 1 drops an empty file. On n8n 2 it arrives, and is reported.
		const empty = '9990000026_1984-06-12_Empty.pdf';
		const lastReceipt = await upload([new File([], empty)]);

		expect(lastReceipt).toContain(taskFor(empty) ? `NOT FILED: ${empty}` : 'arrived: 0.');
		expect(filed()).toHaveLength(2);

		const renamed = new File([file(good[0])], '9990000026_1984-06-12_Copy.pdf');
		const repeat = await upload([file(good[1]), renamed, new File(['%PDF next month'], good[0])]);

		expect(repeat.split('\n')).toEqual(
			expect.arrayContaining([
				`Filed before, so not again: ${good[1]}`,
				`NOT FILED: ${renamed.name}`,
				`Filed: ${good[0]}`,
			]),
		);
		expect(taskFor(renamed.name).content).toMatch(
			/Patient: Ms Siân Pritchard\nWhy: This was sent before with another name/,
		);
		expect(filed()).toHaveLength(3);

		const twice = file('9990000026_1984-06-12_Twice.pdf');
		await Promise.all([submit({ Files: twice }), submit({ Files: twice })]);
		await handled(uploads + 2);

		expect([filed().length, taskFor(twice.name)]).toEqual([4, undefined]);
	}),
);

it.concurrent(
	"emails last week's figures once, or those that a form asks for, or why there are none",
	withTemplate(
		'10-monday-figures.json',
		async (rig) => {
			const { n8n, clinic, mail, workflow, activate } = rig;
			makeFiguresAwkward(clinic);
			const today = londonDate(clinic.now());
			const sunday = addDays(today, -weekdayOf(today));

			(await n8n.run(workflow, 'Every Monday morning')).succeeded();
			const { handled, submit } = await activate();
			await submit({ From: FORTNIGHT.from, To: FORTNIGHT.to });
			const [asked] = await handled(1);
			await submit({ From: FORTNIGHT.to, To: FORTNIGHT.from });
			await handled(2);

			expect(asked.json('Work out the figures')).toEqual(EXPECTED_FIGURES);
			const to = [SETTINGS.report_email];
			expect(mail.messages).toMatchObject([
				{ to, subject: `Practice figures: ${addDays(sunday, -6)} to ${sunday}` },
				{ to, attachments: [{ fileName: 'figures-2025-03-24-to-2025-04-06.html' }] },
				{ to, text: expect.stringMatching(/Why: 'To' is before 'From'\.\s*$/) },
			]);
			const { text, attachments } = mail.messages[1];
			expect(text).toContain(
				'Visits: 9\nNo-show rate: 22.2%\nUtilization: 25.0%\nInvoiced: GBP 748.30',
			);
			expect(text).toContain('also money in other currencies');
			expect(String(attachments[0].content)).toContain('<td>£748.30</td><td>€70.00</td>');
		},
		{ empty: true },
	),
);
