import { SEED } from '../../../sandbox/clinic';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { byId } from '../../support/steps';
import { eventIds, useTriggers } from './useTriggers';

async function useForms(quirks = {}) {
	const setup = await useTriggers({ quirks });
	const { clinic, act } = setup;
	return {
		...setup,
		/** A new patient, with a visit that many days from now if `days` is given. */
		patient(days?: number) {
			const { id } = act.addPatient();
			if (days) act.addBooking({ patient_id: id, start_time: stamp(clinic.now() + days * DAY) });
			return id;
		},
		/** Sends a form and completes it at once. */
		complete: (patient_id: string) => act.completeForm(act.sendForm({ patient_id }).id).id,
	};
}

describe('formCompleted', () => {
	it.each([
		['booked', ['recent', 'coming']],
		['chosen', ['past']],
		['list', ['distant']],
		['everyone', ['past', 'recent', 'coming', 'distant', 'unbooked']],
	])('watching %s patients, fires for %j', async (watch, expected) => {
		const { act, start, minutes, patient, complete } = await useForms();
		const patients: Record<string, string> = {
			past: patient(-7.1),
			recent: patient(-6.9),
			coming: patient(29.9),
			distant: patient(30.1),
			unbooked: patient(),
		};
		act.addListMember(SEED.lists.waiting, patients.distant);
		const trigger = await start('formCompleted', {
			...(watch !== 'booked' && { watch }),
			patients: { patient: [{ patientId: byId(patients.past) }] },
			listId: byId(SEED.lists.waiting),
		});

		Object.values(patients).forEach(complete);
		await minutes(2, trigger);

		const fired = trigger.items.map(({ patient_id }) => patient_id);
		expect(fired.sort()).toEqual(expected.map((name) => patients[name]).sort());
	});

	it('fires for a patient who joins weeks later, but not for what they did before activation', async () => {
		const { clinic, clock, act, start, minutes, patient, complete } = await useForms();
		const patient_id = patient();
		complete(patient_id);
		const trigger = await start('formCompleted');
		const id = complete(patient_id);
		clock.advance(20 * DAY);
		await minutes(3, trigger);
		expect(trigger.ids).toEqual([]);

		act.addBooking({ patient_id, start_time: stamp(clinic.now() + DAY) });
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('still looks at a patient who left the watched set while n8n was down', async () => {
		const { clock, start, minutes, patient, complete } = await useForms();
		const patientId = patient(-6.9);
		const trigger = await start('formCompleted');
		clock.advance(HOUR);
		const id = complete(patientId);
		clock.advance(DAY);

		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('looks at a patient with a form outstanding at every poll of a long sweep', async () => {
		const { act, start, minutes, patient } = await useForms();
		const { id } = act.sendForm({ patient_id: patient(0.5) });
		for (let count = 0; count < 30; count++) patient(1);
		const trigger = await start('formCompleted', { options: { maxRequests: 5 } });
		await minutes(1, trigger);

		act.completeForm(id);

		expect(await minutes(1, trigger)).toEqual([5]);
		expect(trigger.ids).toEqual([id]);
	});

	it('is not held up by a patient whose forms cannot be read, and says so', async () => {
		const { start, minutes, patient, complete } = await useForms();
		const [broken, other] = [patient(1), patient(2)];
		const trigger = await start('formCompleted');
		trigger.intercept = async (request, send) =>
			request.url.includes(broken) ? { statusCode: 500, headers: {}, body: '' } : send(request);

		const id = complete(other);
		await minutes(12, trigger);

		expect(trigger.ids).toEqual([id]);
		expect(trigger.errors).toMatchObject([{ message: expect.stringContaining('HTTP 500') }]);
	});

	it('is not held up either by one whose second page is always refused', async () => {
		const { clinic, start, minutes, patient, complete } = await useForms({ maxPageSize: 2 });
		const [broken, other] = [patient(1), patient(2)];
		for (let count = 0; count < 3; count++) complete(broken);
		const trigger = await start('formCompleted');
		trigger.intercept = async (request, send) =>
			request.url.includes(broken) && /cursor|starting_after/.test(request.url)
				? { statusCode: 400, headers: {}, body: Buffer.from('{}') }
				: send(request);

		const id = complete(other);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
		expect(clinic.requests.length).toBeLessThan(30);
	});

	it('does not take an edit for the completion of an old form that has no time of completion', async () => {
		const { act, start, minutes, complete } = await useForms();
		const id = complete(SEED.patients.sian);
		act.edit('formResponses', id, { completed_at: null });
		const trigger = await start('formCompleted');

		act.edit('formResponses', id, {});
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([]);
	});

	it.each([
		[{ digitalFormId: byId(SEED.forms.scored) }, [0, 9, 10]],
		[{ minimumScore: 10 }, [10]],
		[{ minimumScore: 0 }, [0, 9, 10]],
	])('with the filters %j fires for the scores %j', async (filters, expected) => {
		const { clock, act, start, minutes, complete } = await useForms();
		const trigger = await start('formCompleted', { filters });

		complete(SEED.patients.sian);
		for (const score of [0, 9, 10]) {
			clock.advance(1000);
			act.completeForm(act.sendForm({ digital_form_id: SEED.forms.scored }).id, { score });
		}
		await minutes(1, trigger);

		expect(trigger.items.map(({ total_score }) => total_score)).toEqual(expected);
	});

	it.each([true, false])('adds the answers by title (Simplify %s)', async (simplify) => {
		const { act, start, minutes } = await useForms();
		const trigger = await start('formCompleted', { simplify });
		const answers = {
			'Reason for visit': 'A sore knee',
			'Do you smoke?': 'No',
			Allergies: ['Latex'],
			'Weight in kg': 0,
			'I agree to the privacy notice': false,
		};

		act.completeForm(act.sendForm().id, { answers });
		await minutes(1, trigger);

		const unanswered = { 'Date of last check-up': null };
		expect(trigger.items[0].answers_by_title).toEqual({ ...answers, ...unanswered });
	});
});

it('formOverdue fires at the due time for a form that is begun, and never for a completed one', async () => {
	const { clinic, act, start, minutes } = await useForms();
	const due_at = stamp(clinic.now() + 1.5 * MINUTE);
	const { id } = act.sendForm({ due_at, status: 'partially_completed' });
	act.completeForm(act.sendForm({ due_at }).id);
	act.sendForm();
	const trigger = await start('formOverdue');
	await minutes(1, trigger);
	expect(trigger.ids).toEqual([]);

	await minutes(1, trigger);
	expect(trigger.ids).toEqual([id]);
	act.markFormOverdue(id);
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('formOverdue fires for a form that becomes overdue a second time', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const soon = () => ({ due_at: stamp(clinic.now() + 1.5 * MINUTE) });
	const { id } = act.sendForm(soon());
	const trigger = await start('formOverdue');
	await minutes(3, trigger);

	act.edit('formResponses', id, soon());
	await minutes(1, trigger);
	expect(trigger.ids).toEqual([id]);
	await minutes(3, trigger);

	expect(trigger.ids).toEqual([id, id]);
	expect(eventIds(trigger)).toBe(2);
});
