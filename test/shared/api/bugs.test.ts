import { API } from '../../../nodes/shared/model/api';
import { SEED } from '../../../sandbox/clinic';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { useTriggers } from '../triggers/useTriggers';

afterEach(() => jest.restoreAllMocks());

/** Plants a programming error where an endpoint's replies are read. */
function plantBug(endpoint, text = () => 'x is not a function') {
	return jest.spyOn(endpoint, 'reply').mockImplementation(function plantedBug() {
		throw new TypeError(text());
	});
}

describe('a programming error', () => {
	it('stops a node as a bug, with its stack and no secret', async () => {
		const { clinic, credentials, run } = await useClinic();
		plantBug(API.clinicians.list, () => `${credentials.clientSecret} ${clinic.issuedTokens[0]}`);
		const { error } = await run(step('clinician.getAll'));

		expect(error.message).toContain('has a bug: TypeError: [hidden] [hidden]');
		expect(error.stack).toContain('plantedBug');
		expect(error.stack + JSON.stringify(error)).not.toContain(credentials.clientSecret);
		expect(error.stack + JSON.stringify(error)).not.toContain(clinic.issuedTokens[0]);
	});

	it('leaves a write unconfirmed, and says where it happened under Continue', async () => {
		const { run, sent } = await useClinic();
		plantBug(API.tasks.create);
		const { errorItems } = await run(taskStep(), { settings: { onError: 'continueErrorOutput' } });

		expect(errorItems[0].json.error).toMatch(/has a bug.*unconfirmed.*plantedBug/);
		expect(sent('POST')).toHaveLength(1);
	});

	it('is raised by a trigger, which then carries on and misses nothing', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('patientCreated');
		const bug = plantBug(API.patients.list);
		await trigger.restart();
		await minutes(1, trigger);
		const { id } = act.addPatient();
		await minutes(1, trigger);
		bug.mockRestore();
		await minutes(2, trigger);

		expect(trigger.errors).toMatchObject([{ stack: expect.stringContaining('plantedBug') }]);
		expect(trigger.ids).toEqual([id]);
	});
});

it("does not take a missing input file for a bug of the package's", async () => {
	const { run } = await useClinic();
	const { error } = await run(step('letter.create', { patientId: byId(SEED.patients.sian) }));

	expect(error.message).toMatch(/^This operation expects .* binary file/);
});

it('hides a value of the wrong type from the code, and still passes it on', async () => {
	const { clinic, run } = await useClinic();
	const body = { id: SEED.bookings.past, patient: 'Ada', service_variants: [7], novel: { a: 1 } };
	clinic.faults.add({ kind: 'reply', status: 200, body, times: 2 });
	const get = (simplify) => run(step('booking.get', { bookingId: byId(body.id), simplify }));

	expect((await get(true)).json).toMatchObject([{ id: body.id, patient_name: null }]);
	expect((await get(false)).json).toEqual([body]);
});
