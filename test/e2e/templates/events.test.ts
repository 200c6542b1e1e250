import { text as readText } from 'node:stream/consumers';
import type { AssignmentCollectionValue } from 'n8n-workflow';

import { SEED } from '../../../sandbox/clinic';
import { londonTime } from '../../../nodes/shared/values/dates';
import { LoopbackServer } from '../../../sandbox/loopback';
import { until } from '../../../sandbox/until';
import { clearDiary, inHours, mailToStaff, pressExecute, refuse } from '../support/templateChecks';
import { SETTINGS, withTemplate } from '../support/templates';
import { untilItIsHistory } from '../support/triggers';

const TASKS = '/v1/human_tasks';
const saying = (words: string | RegExp) =>
	typeof words === 'string' ? expect.stringContaining(words) : expect.stringMatching(words);

it.concurrent(
	'reminds by email, or else by a task, or else tells staff',
	withTemplate('01-visit-reminder.json', async (rig) => {
		const { clinic, mail, activate, tasks } = rig;
		const book = (patient: object, visit = {}) =>
			clinic.act.addBooking({
				patient_id: clinic.act.addPatient(patient).id,
				start_time: inHours(23),
				...visit,
			});
		clearDiary(rig);
		const { handled } = await activate();

		const dead = book({ email: 'cy@example.com' }, { start_time: inHours(2000) });
		clinic.act.cancelBooking(dead.id, { reason: 'patient_deceased' });
		book({}, { patient_id: dead.patient_id, start_time: inHours(22) });
		book({ email: 'ann@example.com', first_name: '<b>Ann</b>', last_name: '{{ 1+1 }}' });
		book({ email: 'bo@example.com' }, { is_remote: true, location_id: null });
		await handled(2);

		const textTo = (address: string) => mail.messages.find(({ to }) => to[0] === address).text;
		expect(textTo('ann@example.com')).toMatch(/Dear <b>Ann<\/b> {{ 1\+1 }},[^]*Where: Marylebone/);
		expect(textTo('bo@example.com')).toContain('Where: by video');
		expect(mail.messages).toHaveLength(2);
		expect(await pressExecute(rig)).toContain('This is a reminder');

		refuse(rig, TASKS);
		book({ email: null });
		book({ is_opted_out_of_sms: true });
		await handled(4);

		expect(tasks()).toMatchObject([{ content: saying('No email was sent.\nPhone: +44') }]);
		expect(mailToStaff(rig)).toMatchObject([{ text: saying(/^Remind [^]*Not today/) }]);

		mail.refuse('No mail today');
		const { patient_id } = book({});
		await handled(5);

		expect(tasks().slice(1)).toMatchObject([{ patient_id, content: saying('No mail today') }]);
	}),
);

it.concurrent(
	'offers a freed slot to those who have waited longest, but not to who gave it up',
	withTemplate('02-offer-canceled-slot.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const { act } = clinic;
		const join = (last_name: string, hours: number) => {
			const patient_id = act.addPatient({ last_name }).id;
			const created_at = inHours(hours);
			act.insert('listMembers', { list_id: SEED.lists.waiting, patient_id, created_at });
			return patient_id;
		};
		const [first, second] = [join('First', -9002), join('Second', -9001)];
		const [a, b, c] = [first, second, second].map(
			(patient_id, index) => act.addBooking({ patient_id, start_time: inHours(48 + index) }).id,
		);
		const offerOf = (name: string) =>
			tasks().find(({ content }) => content.includes(`booked for Alex ${name}`)).content;
		const { handled } = await activate();

		for (const id of [a, b]) act.cancelBooking(id, { reason: 'too_unwell' });
		await handled(2);

		expect(offerOf('First').split('Waiting longest:\n')[1]).toMatch(/^Alex Second \+44\d+\n/);
		expect(offerOf('Second').split('Waiting longest:\n')[1]).toMatch(/^Alex First (?![^]*Second)/);
		expect(await pressExecute(rig)).toContain('Offer this slot');

		refuse(rig, '/v1/lists');
		act.cancelBooking(c, { reason: 'too_unwell' });
		await handled(3);

		expect(tasks().slice(2)).toMatchObject([{ content: saying(/Not read: .*Not today/) }]);
	}),
);

it.concurrent(
	'sends the intake form once to each patient, and not to one whose forms cannot be read',
	withTemplate('03-intake-form.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const [a, b, c] = [1, 2, 3].map(() => clinic.act.addPatient().id);
		const unreachable = clinic.act.addPatient({ email: null }).id;
		clinic.act.sendForm({ patient_id: a, digital_form_id: SEED.forms.scored });
		const dead = clinic.act.addPatient().id;
		const lastVisit = clinic.act.addBooking({ patient_id: dead, created_at: inHours(-48) });
		clinic.act.cancelBooking(lastVisit.id, { reason: 'patient_deceased' });
		const seeded = clinic.data.formResponses.size;
		const sent = () => clinic.data.formResponses.all().slice(seeded);
		const book = (patient_id: string) =>
			clinic.act.addBooking({ patient_id, start_time: inHours(50) });
		const { handled, deactivate } = await activate();

		[a, a, SEED.patients.sian, unreachable].forEach(book);
		await handled(4);

		expect(sent()).toMatchObject([{ patient_id: a, digital_form_id: SEED.forms.intake }]);
		expect(tasks()).toMatchObject([{ patient_id: unreachable }]);

		refuse(rig, '/v1/digital_form_responses');
		[b, c].forEach(book);
		await handled(6);

		expect(tasks().slice(1)).toMatchObject([{ content: saying('Not today') }]);
		expect([tasks()[1].patient_id, sent()[1].patient_id].sort()).toEqual([b, c].sort());
		expect(sent()).toHaveLength(2);

		book(dead);
		await handled(7);

		expect(tasks().slice(2)).toMatchObject([{ content: saying('Patient Deceased') }]);
		expect(sent()).toHaveLength(2);

		await deactivate();
		await untilItIsHistory(clinic);
		book(clinic.act.addPatient().id);
		expect(await pressExecute(rig)).toContain('New patient intake');
	}),
);

it.concurrent(
	'raises an urgent task for each high score, although one is refused',
	withTemplate('04-high-score-task.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const { questions } = clinic.data.forms.get(SEED.forms.scored);
		const responses = ['Some days', 'Every day', 'Every day', 'Every day'].map((answer) => ({
			id: clinic.act.sendForm({ digital_form_id: SEED.forms.scored }).id,
			answers: Object.fromEntries(questions.map(({ title }) => [title, answer])),
		}));
		const { handled } = await activate();

		refuse(rig, TASKS);
		for (const { id, answers } of responses) clinic.act.completeForm(id, { answers });
		await handled(3);

		const urgent = { is_urgent: true, content: saying('Pritchard scored 18 on "Wellbeing check"') };
		expect(tasks()).toMatchObject([urgent, urgent, urgent]);
		expect(tasks().filter(({ patient_id }) => !patient_id)).toMatchObject([
			{ content: saying('Not today') },
		]);
		expect(await pressExecute(rig)).toContain('scored 18');
	}),
);

it.concurrent(
	'follows up a missed visit by email, or else by a task, or else tells staff',
	withTemplate('05-no-show-follow-up.json', async (rig) => {
		const { clinic, mail, activate, tasks } = rig;
		const missed = ['ann@example.com', null, null].map((email) =>
			clinic.act.addBooking({
				patient_id: clinic.act.addPatient({ email }).id,
				start_time: inHours(-2),
			}),
		);
		const { handled } = await activate();

		refuse(rig, TASKS);
		for (const { id } of missed) clinic.act.setBookingStatus(id, 'did_not_attend');
		await handled(3);

		expect(mail.messages.filter(({ to }) => to[0] !== SETTINGS.staff_email)).toMatchObject([
			{ to: ['ann@example.com'], subject: 'We missed you at Larkspur Clinic' },
		]);
		expect(tasks()).toMatchObject([{ content: saying('they missed their visit') }]);
		expect(mailToStaff(rig)).toMatchObject([{ text: saying(/missed their visit[^]*Not today/) }]);
		expect(await pressExecute(rig)).toMatch(/did not see you|missed their visit/);
	}),
);

it.concurrent(
	'raises a task for each of five overdue invoices, one for a deleted patient, and none if nothing is owed',
	withTemplate('09-overdue-invoice.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const partlyPaid = { total: 6500, total_paid: 2000 };
		const owing = [{}, {}, partlyPaid, { ...partlyPaid, total_outstanding: null }, {}, {}];
		const invoices = owing.map((totals) =>
			clinic.act.addInvoice({ patient_id: clinic.act.addPatient().id, total: 4500, ...totals }),
		);
		const last = invoices.pop();
		const settled = [{ total: 0 }, { total: 4500, total_paid: 4500, total_outstanding: null }].map(
			(totals) => clinic.act.addInvoice(totals),
		);
		clinic.act.remove('patients', invoices[1].patient_id);
		const { handled } = await activate();

		for (const { id } of [...invoices, ...settled]) clinic.act.setInvoiceStatus(id, 'overdue');
		await handled(7);

		expect(tasks()).toHaveLength(5);
		for (const [index, { invoice_number, patient_id }] of invoices.entries()) {
			expect(tasks().find(({ content }) => content.includes(invoice_number))).toMatchObject({
				patient_id: index === 1 ? null : patient_id,
				content: saying(
					new RegExp(
						`Patient: ${index === 1 ? 'none' : 'Alex'} .*\nOutstanding: 45.00 GBP\nOwed by: patient`,
					),
				),
			});
		}

		refuse(rig, TASKS, 2);
		clinic.act.setInvoiceStatus(last.id, 'overdue');
		await handled(8);

		expect(mailToStaff(rig)).toMatchObject([{ text: saying(last.invoice_number) }]);
		expect(await pressExecute(rig)).toContain('Chase overdue invoice');
	}),
);

const calendars: LoopbackServer[] = [];
afterAll(() => Promise.all(calendars.map((server) => server.stop())));

/** A calendar that keeps one entry for each id. */
async function startCalendar() {
	const entries = new Map<string, object>();
	const state = { isDown: false };
	const server = new LoopbackServer(0, (request, response) => {
		void readText(request).then((body) => {
			const id = request.url.slice(1);
			if (state.isDown) response.statusCode = 503;
			else if (request.method === 'DELETE') response.statusCode = entries.delete(id) ? 200 : 404;
			else entries.set(id, JSON.parse(body));
			response.end('{}');
		});
	});
	await server.start();
	calendars.push(server);
	return { url: server.origin, entries, state };
}

it.concurrent(
	'keeps a calendar right after its address is corrected, a pause, and an outage',
	withTemplate('16-calendar-copy.json', async (rig) => {
		const { act } = rig.clinic;
		const [calendar, wrong] = [await startCalendar(), await startCalendar()];
		const { assignments } = rig.named('Settings').parameters
			.assignments as AssignmentCollectionValue;
		const address = assignments.find(({ name }) => name === 'calendar_url');
		const everyFewSeconds = { interval: [{ field: 'seconds', secondsInterval: 5 }] };
		rig.named('Every quarter of an hour').parameters.rule = everyFewSeconds;
		// Only the trigger and a whole copy may mend the calendar here.
		rig.named('Get recent changes').parameters.filters = { updatedSince: inHours(1) };
		const holds = (...ids: string[]) =>
			until('the calendar', () => `${[...calendar.entries.keys()].sort()}` === `${ids.sort()}`);
		clearDiary(rig);
		const [moved, paused, stuck, gone] = [24, 25, 26, 27].map(
			(hours) => act.addBooking({ start_time: inHours(hours), created_at: inHours(-48) }).id,
		);
		act.cancelBooking(gone);

		address.value = calendar.url;
		const { saved, publish, deactivate } = await rig.activate();
		const settles = () =>
			until('two runs that send nothing', async () => {
				const runs = (await rig.n8n.executions(saved)).slice(-2);
				return runs.every((run) => run.data.resultData.lastNodeExecuted === 'Get recent changes');
			});
		await holds(moved, paused, stuck);
		await settles();
		address.value = wrong.url;
		await publish();
		await until('the second copy', () => wrong.entries.size === 3);
		// An address that was used before needs a whole copy too.
		calendar.entries.clear();
		address.value = calendar.url;
		await publish();
		await holds(moved, paused, stuck);

		await deactivate();
		act.cancelBooking(paused);
		await publish();
		await holds(moved, stuck);
		expect(mailToStaff(rig)).toEqual([]);

		calendar.state.isDown = true;
		act.cancelBooking(stuck);
		const { start_time } = act.rescheduleBooking(moved, inHours(48));
		const added = act.addBooking({ start_time: inHours(27) }).id;
		const told = () => mailToStaff(rig).flatMap(({ text }) => text.match(/To \w+: Visit/g));
		await until('the emails to staff', () => told().length === 3);
		calendar.state.isDown = false;
		await holds(moved, added);
		await until('the move', () => calendar.entries.get(moved)['start'] === start_time);

		expect(calendar.entries.get(moved)).toMatchObject({ place: 'Marylebone' });
		expect(told().sort()).toEqual(['To remove: Visit', 'To save: Visit', 'To save: Visit']);
		// Once the calendar has taken it all, the whole diary is not sent again.
		await settles();
		await pressExecute(rig);
	}),
);

it.concurrent(
	"lists each deceased patient's other visits and open recalls in a task, or else tells staff",
	withTemplate('17-deceased-patient.json', async (rig) => {
		const { clinic, activate, tasks } = rig;
		const [a, b, c, d] = [1, 2, 3, 4].map(() => clinic.act.addPatient().id);
		const book = (patient_id: string, hours: number) =>
			clinic.act.addBooking({ patient_id, start_time: inHours(hours) });
		const others = [book(a, 100), book(a, 9000)].map(({ start_time }) => londonTime(start_time));
		const recall = {
			patient_id: a,
			start_time: null,
			end_time: null,
			recall_due_date: '2031-05-06',
		};
		for (const status of ['awaiting_recall', 'recall_expired'])
			clinic.act.addBooking({ ...recall, status });
		const visits = new Map([a, b, c, d].map((id) => [id, book(id, 30).id]));
		const cancel = (id: string) =>
			clinic.act.cancelBooking(visits.get(id), { reason: 'patient_deceased' });
		const listFor = (id: string) =>
			tasks()
				.find(({ patient_id, is_urgent }) => patient_id === id && is_urgent)
				.content.split('two years:\n')[1];
		const { handled } = await activate();

		[a, b].forEach(cancel);
		await handled(2);
		cancel(c);
		await handled(3);

		expect(listFor(a)).toBe(
			[...others, 'Recall due 2031-05-06'].map((time) => `${time}, Consultation`).join('\n'),
		);
		expect(tasks()[0].content).toContain('If they have not died, correct the reason');
		expect([listFor(b), listFor(c)]).toEqual(['None', 'None']);
		expect(await pressExecute(rig)).toContain('because they have died');

		refuse(rig, TASKS);
		cancel(d);
		await handled(4);

		expect(mailToStaff(rig)).toMatchObject([{ text: saying(/have died[^]*Not today/) }]);
	}),
);
