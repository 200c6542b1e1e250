import { readFileSync } from 'node:fs';

import type { Clinic } from '../../sandbox/clinic';
import { shownTime, textOf } from '../../sandbox/clinic/page/wording';
import { furnishDemo, LOGIN, startDemoClinic } from '../../sandbox/demo';
import { fetchAndClose } from '../../sandbox/loopback';
import { startMailCatcher } from '../../sandbox/mail';
import type { SavedWorkflow } from '../../sandbox/n8n/editor';
import { sharedN8n, until } from './support';
import type { Answers } from './support/forms';
import { submitForm } from './support/forms';
import { inHours } from './support/templateChecks';
import { untilItIsHistory } from './support/triggers';

// The demo as its guide describes it: every template published at once, with the real limits and a
// poll a minute. All that is done and seen goes through the clinic's page.
const GUIDE = readFileSync('docs/demo.md', 'utf8')
	.split('\n### ')
	.flatMap((part) =>
		[...part.matchAll(/^- \[(.+?)\]\(\.\.\/(.+?)\): (.+)$/gm)].map(([, name, file, steps]) => ({
			name,
			file,
			steps,
			section: part.split('\n')[0],
		})),
	);

const n8n = sharedN8n();
let mail: Awaited<ReturnType<typeof startMailCatcher>>;
let clinic: Clinic;
const workflows = new Map<string, SavedWorkflow>();
let pageBefore: string;
/** What the page said when the button of each template was pressed. */
const said = new Map<string, string>();

const readPage = async () => (await fetchAndClose(`${clinic.url}/sandbox`)).text();

function sectionOf(page: string, title: string) {
	const section = page.split(`<h2>${title}</h2>`)[1].split('</section>')[0];
	return textOf(section.replaceAll('</td><td>', ' | ').replaceAll('</tr>', '\n'));
}

async function press(label: string) {
	const buttons = [...pageBefore.matchAll(/formaction="(.+?)">(.+?)</g)];
	const [, path] = buttons.find(([, , text]) => textOf(text) === label);
	const page = await fetchAndClose(clinic.url + path, {
		method: 'POST',
		headers: { accept: 'text/html' },
	});
	return textOf(/Done: [^<]*/.exec(await page.text())[0]);
}

async function saved(fileName: string) {
	const [, path, name] = new RegExp(`href="([^"]+)">([^<]*${fileName})<`).exec(pageBefore);
	return new File([await (await fetchAndClose(clinic.url + path)).arrayBuffer()], name);
}

const FORMS: Record<string, () => Promise<Answers>> = {
	'Web enquiry': async () => ({ 'First name': 'Ann', 'Last name': 'Lee', Email: 'a@example.com' }),
	'Patient import': async () => ({
		Sheet: new File([readFileSync('templates/samples/patients.csv')], 'patients.csv'),
	}),
	'Data request': async () => ({ 'Full name': 'Sian Pritchard', 'Date of birth': '12/06/1984' }),
	'Lab files': async () => ({ Files: await saved('Full blood count.pdf') }),
	'Diary import': async () => ({ Sheet: await saved('diary.csv') }),
	'Lab feed': async () => ({ Sheet: await saved('lab-results.csv') }),
	"Monday's figures": async () => ({
		From: inHours(-168).slice(0, 10),
		To: inHours(0).slice(0, 10),
	}),
	'Sick day': async () => ({
		Clinician: 'Lindqvist',
		From: inHours(24).slice(0, 10),
		To: inHours(240).slice(0, 10),
		Visits: 'Move to the next free time',
	}),
	'Course of visits': async () => ({
		...{ Patient: 'Fatima Haddad', 'Date of Birth': '1990-04-09' },
		...{ Service: 'Physiotherapy', Clinician: 'Rahman', Time: '15:00' },
		...{ 'First Day': inHours(72).slice(0, 10), 'Number of Visits': '6', 'Days Apart': '7' },
	}),
};

const SHOWS: Record<string, RegExp> = {
	'No-show': /We missed you/,
	'Canceled slot': /Offer this slot to the waiting list/,
	'Visit reminder': /Your appointment on/,
	'Intake form': /New patient intake \| .* \| awaiting completion/,
	'High score': /Review today: [A-Z].* scored 18/,
	'Overdue invoice': /Chase overdue invoice/,
	'Deceased patient': /was canceled because they have died/,
	'Calendar copy': /Visit with Dr Ngozi Okafor/,
	Receptionist: /Amara Nwosu \| .* \| GP consultation/,
	'AI receptionist': /Margaret O'Connell: .*Your next visit is on .* 09:45/,
	'Reply YES': /\| confirmed/,
	'Lapsed patients': /Lapsed patients: 1/,
	'Data request': /Records of Ms Siân Pritchard .*zip/,
	'Web enquiry': /Ann Lee/,
	'Patient import': /Zoë Müller/,
	'Lab files': /Full blood count \| Ms Siân Pritchard/,
	'Diary import': /Wei Zhang \| .* 10:30 \| Physiotherapy/,
	'Lab feed': /Kidney function \| Ms Siân Pritchard/,
	"Monday's figures": /Visits: [1-9][^]*Invoiced: GBP [1-9][^]*figures-.*\.html/,
	'Sick day': /John Smith \| .* 09:00 \| Skin consultation/,
	'Course of visits': /Fatima Haddad \| .* 15:00 \| Physiotherapy/,
};

async function follow({ name, steps }: (typeof GUIDE)[number]) {
	const workflow = workflows.get(name);
	const label = /press \*\*(.+?)\*\*/.exec(steps)?.[1];
	if (FORMS[name]) await submitForm(n8n, workflow.nodes[0], await FORMS[name](), LOGIN);
	else if (label === 'Execute workflow') (await n8n.run(workflow)).succeeded();
	else if (label) said.set(name, await press(label));
}

beforeAll(async () => {
	mail = await startMailCatcher();
	clinic = await startDemoClinic(n8n.url, { caughtMail: mail.messages });
	const { templates } = await furnishDemo(n8n, clinic, mail.credentials);
	await untilItIsHistory(clinic);
	pageBefore = await readPage();
	for (const { name, file } of GUIDE) {
		const title = JSON.parse(readFileSync(file, 'utf8')).name;
		const workflow = await n8n.workflow(templates.find((each) => each.name === title).id);
		workflows.set(name, await n8n.activate(workflow));
	}
	expect(workflows.size).toBe(templates.length);
	// A sick day would move the visits that the buttons act on, so the forms come last.
	for (const isForm of [false, true])
		for (const row of GUIDE.filter(({ name }) => name in FORMS === isForm)) await follow(row);
});

afterAll(async () => {
	for (const workflow of workflows.values()) await n8n.deactivate(workflow);
	await Promise.all([clinic?.close(), mail?.close()]);
});

it.each(GUIDE)('shows that $name works', async ({ name, section }) => {
	const isAnswer = section === 'Below the buttons';
	const linesBefore = isAnswer ? [] : sectionOf(pageBefore, section).split('\n');
	const whom = name === 'Reply YES' ? /\. ([^.:]+):/.exec(said.get(name))[1] : '';
	let news = '';
	const look = async () => {
		const shown = isAnswer ? said.get(name) : sectionOf(await readPage(), section);
		const lines = shown.split('\n').filter((line) => !linesBefore.includes(line));
		news = lines.filter((line) => line.includes(whom)).join('\n');
		return SHOWS[name].test(news);
	};

	await until(name, look, 200_000).catch(() => {});

	expect(news).toMatch(SHOWS[name]);
});

const post = (path: string, body: object) =>
	fetchAndClose(`${n8n.url}/webhook/${path}`, {
		method: 'POST',
		headers: {
			authorization: `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`,
			'content-type': 'application/json',
		},
		body: JSON.stringify(body),
	});

it.each([undefined, ' '])('refuses a caller who moves a visit to %j', async (start_time) => {
	const response = await post('receptionist', {
		name: 'Priya Raman',
		date_of_birth: '23/01/1988',
		action: 'move',
		booking_id: clinic.ids.bookings.remote,
		variant: 'GP consultation by video',
		clinician: 'Okafor',
		start_time,
	});

	expect(await response.json()).toEqual({
		error: expect.stringContaining("'Start Time' is not a date"),
	});
	expect(response.status).toBe(422);
});

it('tells staff which visit was too far off for a YES', async () => {
	const { id: patient_id, mobile } = clinic.act.addPatient({ last_name: 'Early' });
	const start_time = inHours(100);
	clinic.act.addBooking({ patient_id, start_time, status: 'unconfirmed' });
	const tasks = async () => sectionOf(await readPage(), 'Tasks');

	await post('text-reply', { from: mobile, text: 'YES' });
	await until('the task', async () => (await tasks()).includes('confirmed no visit'), 90_000);

	expect(await tasks()).toContain(
		`from Alex Early needs reading. It confirmed no visit, and opted nobody out.\nWhy: Their visit is too far off, or not waiting for a yes\nVisit: ${shownTime(start_time)}, unconfirmed`,
	);
});

it('ends no execution with an error', async () => {
	for (const workflow of workflows.values()) {
		for (const run of await n8n.executions(workflow)) expect(run.succeeded()).toBeDefined();
	}
});

it('fills the calendar again after a restart', async () => {
	const first = workflows.get('Calendar copy');
	await clinic.close();
	clinic = await startDemoClinic(n8n.url, { caughtMail: mail.messages });
	const { templates } = await furnishDemo(n8n, clinic, mail.credentials);
	workflows.set(
		'Calendar copy',
		await n8n.workflow(templates.find(({ name }) => name === first.name).id),
	);
	const calendar = async () => sectionOf(await readPage(), 'Outside calendar');

	await until('the calendar', async () => SHOWS['Calendar copy'].test(await calendar()), 90_000);

	const saved = await n8n.rest<SavedWorkflow[]>('GET', '/workflows');
	expect(saved.filter(({ name }) => name === first.name)).toHaveLength(1);
});
