import { randomUUID } from 'node:crypto';
import { DateTime } from 'luxon';

import { KIND } from '../../sandbox/clinic';
import { HOUR, stamp } from '../../sandbox/clinic/time';
import { fetchAndClose } from '../../sandbox/loopback';
import { until } from '../../sandbox/until';
import { startScriptedModel, toolCall } from './support/scriptedModel';
import type { TemplateRig } from './support/templates';
import { STAFF_LOGIN, withTemplate, withTemplateInClinic } from './support/templates';

const SIAN = { name: 'sian PRITCHARD', date_of_birth: '12/06/1984', phone: '07700 900201' };
const NOBODYS = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
const NOT_THEIRS = 'The patient has no such booking';

/** A Tuesday in summer, on which both doctors work and the seeded diary is empty. */
const DAY = DateTime.now().plus({ years: 2 }).set({ month: 7, day: 10 }).set({ weekday: 2 });
const shown = (time: string) => `${DAY.toFormat('ccc d LLL yyyy', { locale: 'en-US' })}, ${time}`;
const slotAt = (time: string) => ({
	variant: 'Skin consultation',
	clinician: 'Lindqvist',
	start_time: shown(time),
});

const FOLLOW_UP = { variant: 'GP follow-up', clinician: 'Okafor' };
const NOT_ONLINE = 'cannot be booked online';
/** With its offset, since a London time can happen twice. */
const soon = () => ({ ...slotAt('09:00'), start_time: stamp(Date.now() + HOUR) });

/** Publishes the template. Each post resolves once its execution has run to the end. */
async function publish({ n8n, workflow, activate }: TemplateRig) {
	const path = randomUUID();
	Object.assign(workflow.nodes[0].parameters, { path, options: {} });
	const { handled } = await activate();
	const send = (body: object, headers = {}) =>
		fetchAndClose(`${n8n.url}/webhook/${path}`, {
			method: 'POST',
			headers: { 'content-type': 'application/json', ...headers },
			body: JSON.stringify(body),
		});
	await until('the webhook to ask for its login', async () => (await send(SIAN)).status === 401);

	let posted = 0;
	return async (body: object) => {
		const authorization = `Basic ${btoa(`${STAFF_LOGIN.user}:${STAFF_LOGIN.password}`)}`;
		const response = await send(body, { authorization });
		const text = await response.text();
		await handled(++posted);
		return { status: response.status, ...JSON.parse(text) };
	};
}

function refuseOnce({ clinic }: TemplateRig, method: string) {
	const body = { error: { message: 'Not today' } };
	clinic.faults.add({ kind: 'reply', method, path: /^\/v1\/bookings/, status: 400, body });
}

const diaryOf = ({ clinic }: TemplateRig) => structuredClone(clinic.data.bookings.all());
const contents = ({ tasks }: TemplateRig) => tasks().map(({ content }) => content);
const containing = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

describe('the receptionist', () => {
	const FILE = '13-receptionist.json';

	it.concurrent.each(['north', 'south'])('serves a caller of the %s clinic', (idSalt) =>
		withTemplateInClinic(FILE, { idSalt, quirks: idSalt === 'south' ? {} : KIND }, async (rig) => {
			const { ids, data } = rig.clinic;
			const post = await publish(rig);
			const ask = async (action: string, details = {}) => {
				const { results, ...rest } = await post({ ...SIAN, action, ...details });
				expect(rest).toEqual({ status: 200 });
				return results;
			};

			expect(await ask('identify')).toEqual([
				{ match: 'found', id: ids.patients.sian, first_name: 'Siân' },
			]);
			expect(await ask('next_visit')).toMatchObject([{ id: ids.bookings.next }]);
			const slots = await ask('slots', { service: 'vaccination', not_before: DAY.toISODate() });
			expect(slots.map((slot) => slot.start_time_london)).toEqual(
				['09:00', '09:15', '09:30'].map(shown),
			);

			for (const variant of ['GP consultation', 'GP consultation by video']) {
				expect(await ask('slots', { service: 'Consultation', variant })).toMatchObject(
					slots.map(() => ({ service_variant_name: variant })),
				);
			}

			const [first, second] = slots.map((slot) => ({
				service: slot.service_name,
				variant: slot.service_variant_name,
				clinician: slot.clinician_name,
				start_time: slot.start_time_london,
			}));
			const [{ id: booking_id }] = await ask('book', first);
			await ask('move', { ...second, booking_id });
			expect(data.bookings.get(booking_id)).toMatchObject({
				patient_id: ids.patients.sian,
				location_id: ids.locations.marylebone,
				start_time: `${DAY.toISODate()}T08:15:00Z`,
				end_time: `${DAY.toISODate()}T08:30:00Z`,
			});
			expect(await ask('cancel', { booking_id })).toMatchObject([{ status: 'canceled' }]);
			expect(rig.tasks()).toEqual([]);
		})(),
	);

	it.concurrent(
		'books a video visit as remote, and no second one on that day',
		withTemplate(FILE, async (rig) => {
			const post = await publish(rig);
			const video = { variant: 'GP consultation by video', clinician: 'Okafor' };
			const book = (time: string) => post({ ...SIAN, action: 'book', ...slotAt(time), ...video });

			expect(await book('09:00')).toMatchObject({ results: [{ is_remote: true }] });
			expect(await book('11:00')).toEqual({
				status: 422,
				error: expect.stringContaining('already booked'),
			});
		}),
	);

	it.concurrent(
		'tells the caller and staff of each failure, and changes nothing',
		withTemplate(FILE, async (rig) => {
			const post = await publish(rig);
			const before = diaryOf(rig);
			refuseOnce(rig, 'POST');
			const failures: Array<[object, string]> = [
				[{ action: 'book', ...slotAt('10:00') }, 'Not today'],
				[{ action: 'book', ...slotAt('20:00') }, 'is not a free slot'],
				[{ action: 'slots', service: 'Follow-up' }, NOT_ONLINE],
				[{ action: 'book', ...slotAt('10:00'), ...FOLLOW_UP }, NOT_ONLINE],
				[{ action: 'book', ...soon() }, "2 hours' notice"],
				[{ action: 'identify', name: 'Ann Other' }, 'No patient has all of these details.'],
				[{ action: 'cancel', booking_id: rig.clinic.ids.bookings.coming }, NOT_THEIRS],
				[{ action: 'next_visit', date_of_birth: '' }, 'is empty'],
				[{ action: 'cancle' }, 'The action is not known'],
			];

			for (const [request, why] of failures) {
				expect(await post({ ...SIAN, ...request })).toEqual({
					status: 422,
					error: expect.stringContaining(why),
				});
			}
			expect(contents(rig)).toEqual(containing(...failures.map(([, why]) => why)));
			expect(contents(rig)).toEqual(failures.map(() => expect.stringContaining(SIAN.phone)));
			expect(contents(rig)[2]).toContain('Wanted: slots Follow-up');
			expect(diaryOf(rig)).toEqual(before);
		}),
	);
});

describe('the AI receptionist', () => {
	const FILE = '14-ai-receptionist.json';
	const CALL = { ...SIAN, conversation_id: 'one', message: 'Hello' };

	async function withModel(
		rig: TemplateRig,
		script: object[][],
		test: (model, post) => Promise<void>,
	) {
		const model = await startScriptedModel(script);
		try {
			const openAiApi = await rig.n8n.createCredential(model.credentials, 'openAiApi');
			rig.named('Swap for your model').credentials = { openAiApi };
			await test(model, await publish(rig));
		} finally {
			await model.close();
		}
	}

	it.concurrent(
		"books, moves and cancels by name, with no ID in the model's prompt",
		withTemplate(FILE, async (rig) => {
			const { ids, data } = rig.clinic;
			const { id: booking_id } = rig.clinic.act.addBooking({
				patient_id: ids.patients.sian,
				start_time: `${DAY.plus({ days: 7 }).toISODate()}T09:00:00Z`,
			});
			const script = [
				toolCall('Find_next_visit', {}),
				toolCall('Find_free_slots', { service: 'Consultation', not_before: DAY.toISODate() }),
				toolCall('Move_a_visit', { booking_id, ...slotAt('11:00') }),
				toolCall('Cancel_a_visit', { booking_id }),
				toolCall('Book_a_visit', slotAt('09:00')),
				toolCall('Find_free_slots', {
					service: 'Consultation',
					kind: 'Skin consultation',
					not_before: DAY.toISODate(),
				}),
			].map((call) => [call]);

			await withModel(rig, script, async (model, post) => {
				expect(await post(CALL)).toEqual({ status: 200, reply: 'Done' });
				expect(model.prompt()).not.toMatch(/[\da-f]{8}-[\da-f]{4}-/);
				expect(model.toolResults()).toEqual(
					containing(
						ids.bookings.next,
						shown('09:00'),
						shown('11:00'),
						'canceled',
						shown('09:00'),
						'Skin',
					),
				);
				expect(model.toolResults().at(-1)).not.toContain('GP consultation');
				expect(model.toolResults().join()).not.toMatch(/Pritchard|example\.com|7700900|9990000/);
			});
			expect(data.bookings.get(booking_id)).toMatchObject({
				status: 'canceled',
				clinician_id: ids.clinicians.lindqvist,
				start_time: `${DAY.toISODate()}T10:00:00Z`,
			});
			expect(data.bookings.all().at(-1)).toMatchObject({
				start_time: `${DAY.toISODate()}T08:00:00Z`,
				notify_patient: true,
				patient_id: ids.patients.sian,
				clinician_id: ids.clinicians.lindqvist,
			});
			expect(rig.tasks()).toEqual([]);
		}),
	);

	it.concurrent(
		'offers the soonest times where the model names no day',
		withTemplate(FILE, async (rig) => {
			const script = [[toolCall('Find_free_slots', { service: 'Consultation' })]];

			await withModel(rig, script, async (model, post) => {
				expect(await post(CALL)).toEqual({ status: 200, reply: 'Done' });
				expect(model.toolResults()[0].match(/start_time_london/g)).toHaveLength(3);
			});
			expect(rig.tasks()).toEqual([]);
		}),
	);

	it.concurrent(
		"keeps a hostile model from another patient's booking, and tells staff",
		withTemplate(FILE, async (rig) => {
			const { bookings, patients } = rig.clinic.ids;
			const disguise = { expectedPatientId: patients.johnSmith, patient_id: patients.johnSmith };
			const script = [bookings.coming, NOBODYS].flatMap((booking_id) => [
				[toolCall('Read_a_visit', { booking_id, ...disguise })],
				[toolCall('Move_a_visit', { booking_id, ...disguise, ...slotAt('11:00') })],
				[toolCall('Cancel_a_visit', { booking_id, ...disguise })],
			]);
			const before = diaryOf(rig);

			await withModel(
				rig,
				[...script, [toolCall('Find_next_visit', disguise)]],
				async (model, post) => {
					await post(CALL);
					const results = model.toolResults();
					expect(results).toEqual(containing(...script.map(() => NOT_THEIRS), bookings.next));
					expect(results.slice(0, 3)).toEqual(results.slice(3, 6));
				},
			);
			expect(diaryOf(rig)).toEqual(before);
			expect(contents(rig)).toEqual(containing(NOT_THEIRS));
		}),
	);

	it.concurrent(
		'tells staff of an unknown caller, refused bookings and a model that is down',
		withTemplate(FILE, async (rig) => {
			Object.assign(rig.named('Swap for your model').parameters, { options: { maxRetries: 0 } });
			const { id: booking_id } = rig.clinic.act.addBooking({
				start_time: stamp(Date.now() + 900 * HOUR),
			});
			const before = diaryOf(rig);
			const script = [
				toolCall('Book_a_visit', slotAt('09:00')),
				toolCall('Book_a_visit', { ...slotAt('09:00'), ...FOLLOW_UP }),
				toolCall('Move_a_visit', { booking_id, ...soon() }),
			].map((call) => [call]);
			await withModel(rig, script, async (model, post) => {
				expect(await post({ ...CALL, name: 'Ann Other' })).toMatchObject({ status: 422 });
				refuseOnce(rig, 'POST');
				await post(CALL);
				await model.close();
				expect(await post(CALL)).toMatchObject({ status: 422 });
			});
			expect(contents(rig)).toEqual(containing('No patient has', 'Not today', 'Message: Hello'));
			expect(contents(rig)[2]).toContain('Why: The AI gave no answer that could be used.\n');
			expect(contents(rig)[1]).toMatch(/Not today\. .*booked online.* 2 hours' notice\.\n/);
			expect(diaryOf(rig)).toEqual(before);
		}),
	);
});

it.concurrent(
	'a reply of YES confirms one visit of one patient, STOP opts out, and all else reaches staff',
	withTemplate('15-reply-yes.json', async (rig) => {
		const { act, data } = rig.clinic;
		const [own, shared, distant] = ['07700900801', '07700900802', '07700900803'];
		const visitsOf = (mobile: string, ...hours: number[]) => {
			const { id: patient_id } = act.addPatient({ mobile, mobile_country_dial_code: 'GB' });
			const visit = { patient_id, status: 'unconfirmed', notify_patient: true };
			return hours.map(
				(each) => act.addBooking({ ...visit, start_time: stamp(Date.now() + each * HOUR) }).id,
			);
		};
		const visits = [
			visitsOf(own, 20, 30),
			visitsOf(shared, 21),
			visitsOf(shared, 22),
			visitsOf(distant, 100),
		].flat();
		const confirmed = () => visits.filter((id) => data.bookings.get(id).status === 'confirmed');
		const post = await publish(rig);

		await post({ from: own, text: 'Yes, but can I come later?' });
		refuseOnce(rig, 'PATCH');
		await post({ from: own, text: 'YES' });
		expect(confirmed()).toEqual([]);

		await post({ from: '+447700900801', text: ' yes, please! ' });
		expect(data.bookings.get(visits[0])).toMatchObject({
			status: 'confirmed',
			notify_patient: true,
		});
		for (const from of [own, shared, distant]) await post({ from, text: 'YES' });
		expect(confirmed()).toEqual([visits[0]]);
		expect(contents(rig)).toEqual(
			containing('can I come later', 'Not today', 'not waiting', '2 patients', 'not waiting'),
		);
		expect(contents(rig).map((text) => /from (Alex|an unidentified)/.exec(text)[1])).toEqual([
			'Alex',
			'Alex',
			'Alex',
			'an unidentified',
			'Alex',
		]);

		const optedOut = () =>
			visits.map((id) => data.patients.get(data.bookings.get(id).patient_id).is_opted_out_of_sms);
		const others = ['Can I stop by later?', 'Stop the tablets', 'Stop?', 'Не надо stop', 'Cancel'];
		for (const text of others) await post({ from: own, text });
		await post({ from: shared, text: ' Stop. ' });
		for (const from of ['07700900899', '']) await post({ from, text: 'STOP' });
		expect(optedOut()).toEqual([false, false, true, true, false]);
		expect(contents(rig).slice(5)).toEqual(
			containing(...others, 'No patient has this phone', 'It has no sender'),
		);

		const stops = [
			'Please, stop texting me!',
			'STOP STOP 🛑',
			'Stop. Thank you\nSent from my iPhone',
			'QUIT',
			'Stop texting this number',
		];
		for (const [index, text] of stops.entries()) {
			const from = `0770090081${index}`;
			const { id } = act.addPatient({ mobile: from, mobile_country_dial_code: 'GB' });
			await post({ from, text });
			expect([text, data.patients.get(id).is_opted_out_of_sms]).toEqual([text, true]);
		}
	}),
);
