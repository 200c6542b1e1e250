import type { IDataObject } from 'n8n-workflow';

import { SEED } from '../../../sandbox/clinic';
import { DAY, stamp } from '../../../sandbox/clinic/time';
import { byId, step } from '../../support/steps';
import { fiveRequests, many, useTriggers } from './useTriggers';

jest.setTimeout(120_000);

describe('among many watched patients, a form is found within minutes', () => {
	async function useCrowd() {
		const setup = await useTriggers();
		const { clinic, act } = setup;
		const book = (days: number, fields: IDataObject = {}) => {
			const start_time = stamp(clinic.now() + days * DAY);
			return act.addBooking({ patient_id: act.addPatient().id, start_time, ...fields }).patient_id;
		};
		const earlier = { created_at: stamp(clinic.now() - DAY) };
		return { ...setup, book, patients: many(200, () => book(20, earlier)), earlier };
	}

	it('if this process sent it', async () => {
		const { clinic, act, run, start, minutes, sent } = await useCrowd();
		const trigger = await start('formCompleted', fiveRequests);
		await minutes(2, trigger);
		// The patient whose turn is furthest away.
		const { patient_id } = sent('GET', '/v1/digital_form_responses').at(-1).query;

		await run(
			step('formResponse.create', {
				patientId: byId(`${patient_id}`),
				digitalFormId: byId(SEED.forms.intake),
			}),
		);
		const { id } = act.completeForm(clinic.data.formResponses.all()[0].id);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it.each(['was just booked', 'is due soon'])('if its patient %s', async (reason) => {
		const { act, start, minutes, book, earlier } = await useCrowd();
		const dueSoon = book(1, earlier);
		const trigger = await start('formCompleted', fiveRequests);
		await minutes(3, trigger);

		const patient_id = reason === 'is due soon' ? dueSoon : book(25);
		const { id } = act.completeForm(act.sendForm({ patient_id }).id);
		await minutes(3, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('while a first reading gives few looks to those who have had one', async () => {
		const { act, start, minutes, sent, patients, book } = await useCrowd();
		for (const patient_id of [...patients, ...many(60, () => book(1))])
			act.sendForm({ patient_id });
		await minutes(3, await start('formCompleted'));

		const looks = sent('GET', '/v1/digital_form_responses').map(({ query }) => query.patient_id);

		expect(new Set(looks).size / looks.length).toBeGreaterThan(0.91);
	});

	it('by triggers that join during a round, and do not read the roster again', async () => {
		const { act, start, minutes, sent, patients } = await useCrowd();
		const triggers = [await start('formCompleted')];
		const rosterPages = () =>
			sent('GET', '/v1/bookings').filter(({ query }) => !query.updated_since);
		const earlier = rosterPages().length;
		while (triggers.length < 4) triggers.push(await start('formCompleted', fiveRequests));
		expect(rosterPages()).toHaveLength(earlier);

		const { id } = act.completeForm(act.sendForm({ patient_id: patients[0] }).id);
		await minutes(6, ...triggers);

		expect(triggers.map(({ ids }) => ids)).toEqual(many(4, () => [id]));
	});

	it('if it was outstanding before a restart', async () => {
		const { act, start, minutes, patients } = await useCrowd();
		const { id } = act.sendForm({ patient_id: patients[100] });
		const trigger = await start('formCompleted', {}, 'durable');
		await minutes(4, trigger);
		trigger.parameters.options = fiveRequests.options;

		act.completeForm(id);
		await trigger.restart();
		await minutes(3, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});
