import type { Browser } from 'playwright-core';

import { SEED } from '../../../sandbox/clinic';
import { addSickDay, COURSE, WEDNESDAYS } from '../../groups/awkwardDiary';
import { day, shown, utc } from '../../groups/visits';
import { FORBIDDEN } from '../../support/mishaps';
import { until } from '../support';
import { launchBrowser } from '../support/browser';
import { formUrl, requestPage } from '../support/forms';
import type { TemplateRig } from '../support/templates';
import { SETTINGS, STAFF_LOGIN, withTemplate } from '../support/templates';

let browser: Browser;
beforeAll(async () => {
	browser = await launchBrowser();
});
afterAll(() => browser?.close());

/** Publishes the template. `fillIn` gives the text of the second page, which only staff can open. */
async function staffAt({ n8n, workflow, activate }: TemplateRig) {
	const { handled } = await activate();
	const form = formUrl(n8n, workflow.nodes[0]);
	const page = await browser.newPage();
	await page.goto(form.replace('//', `//${STAFF_LOGIN.user}:${STAFF_LOGIN.password}@`));

	async function fillIn(answers: Record<string, string>) {
		await page.goto(form);
		for (const [label, value] of Object.entries(answers)) {
			const field = page.getByLabel(label, { exact: true });
			await (label === 'Visits' ? field.selectOption(value) : field.fill(value));
		}
		await page.locator('#submit-btn').click();
		await page.waitForURL(/form-waiting/, { timeout: 120_000 });
		expect((await requestPage(page.url().split('?')[0])).status).toBe(401);
		return page.locator('.card:visible').innerText();
	}
	async function submit() {
		await page.locator('#submit-btn').click();
		await page.locator('#submitted-form').waitFor();
	}
	return { fillIn, submit, handled };
}

it.concurrent(
	'the sick day form shows its plan first, and then lists the patients to tell',
	withTemplate('18-sick-day.json', async (rig) => {
		const { clinic, mail } = rig;
		const ids = addSickDay(clinic);
		clinic.act.edit('patients', SEED.patients.oliver, { email: null });
		const { fillIn, submit, handled } = await staffAt(rig);
		const writes = () =>
			clinic.requests.filter(({ method, path }) => method !== 'GET' && path.startsWith('/v1/'));
		const away = {
			Clinician: 'Okafor',
			From: day(),
			To: day(),
			Visits: 'Move to the next free time',
		};
		async function goAhead() {
			const { length } = mail.messages;
			await submit();
			return until('the list', () => mail.messages[length]);
		}

		const refused = await fillIn({ ...away, Clinician: '<b>Nobody</b>' });
		expect(refused).toMatch(/cannot be cleared[^]*<b>Nobody<\/b>[^]*Dr Ngozi Okafor/);
		expect(refused).not.toContain('item 1');
		await submit();
		await handled(1);

		const plan = await fillIn(away);
		expect(plan.match(/Would (block|update|leave)/g)).toHaveLength(7);
		expect(plan).toContain(`${shown('09:00')} → ${shown('10:00', 1)}`);
		expect([writes(), mail.messages]).toEqual([[], []]);

		clinic.faults.add({ ...FORBIDDEN, method: 'PATCH', skip: 1 });
		const stopped = await goAhead();
		expect(stopped).toMatchObject({
			to: [SETTINGS.staff_email],
			subject: expect.stringContaining('not yet clear'),
		});
		expect(stopped.text).toMatch(/Send the form again[^]*MOVED: Ms Siân Pritchard, \+447700900201/);
		expect(stopped.text).toContain(`${shown('09:00')}\nNow: ${shown('10:00', 1)}, Dr Ngozi Okafor`);

		await fillIn(away);
		const { text } = await goAhead();
		expect(text.match(/^[A-Z]+(?=:)/gm)).toEqual(['MOVED', 'MOVED', 'MOVED', 'UNPLACED', 'MOVED']);
		expect(text.match(/Tell the patient/g)).toHaveLength(3);
		expect(clinic.data.bookings.get(ids.wei).start_time).toBe(utc('08:00', 2));

		await fillIn({ ...away, Visits: 'Cancel' });
		expect((await goAhead()).text.match(/^[A-Z]+: \w+ \w+/gm)).toEqual(['CANCELED: Miss Chloe']);

		const cover = {
			From: day(7),
			To: day(7),
			Visits: 'Give to a colleague',
			Colleague: 'Lindqvist',
		};
		expect(await fillIn({ ...away, ...cover })).toContain('No visit is due');
		expect((await goAhead()).text).toMatch(/The diary is blocked\.\s+No visit was changed/);
		await handled(5);
		expect(mail.messages).toHaveLength(4);
	}),
);

it.concurrent(
	'the form for a course shows what is in the way, and then books it once',
	withTemplate('19-course-of-visits.json', async (rig) => {
		const { act, data } = rig.clinic;
		const taken = act.addBooking({
			service_variant_id: SEED.variants.physiotherapy,
			start_time: COURSE[2],
		});
		const before = data.bookings.size;
		const { fillIn } = await staffAt(rig);
		const course = {
			...{ Patient: 'Fatima Haddad', 'Date of Birth': '1990-04-09' },
			...{ Service: 'Physiotherapy', Clinician: 'Rahman' },
			...{ 'First Day': WEDNESDAYS[0], Time: '10am', 'Number of Visits': '4' },
		};

		expect(await fillIn({ ...course, Patient: 'Ann Other' })).toMatch(/not booked[^]*patient/i);
		const refused = await fillIn(course);
		expect(refused).toMatch(/not booked[^]*Visit 3: [^]*nearest free times[^]*No visit was booked/);
		expect(refused).not.toMatch(/Skip Diary Checks|item 1|Pritchard/);

		act.cancelBooking(taken.id);
		for (const page of [await fillIn(course), await fillIn(course)])
			expect(page).toMatch(/is booked[^]*Fatima Haddad[^]*(Wed .*, 10:00\n){4}/);
		const booked = data.bookings.all().slice(before);
		expect(booked.map(({ start_time }) => start_time)).toEqual(COURSE);
	}),
);
