import { byId, step } from '../support/steps';
import { sharedN8n, STEP, usePractices } from './support';

const open = usePractices(sharedN8n());

it('checks the setup with a test patient, and fails only what is wrong', async () => {
	const { clinic, run } = await open({ importMs: 0, quirks: { sharesLetters: true } });
	const { id } = clinic.act.addPatient({
		first_name: 'Tess',
		last_name: 'Test',
		date_of_birth: '1980-02-03',
		email: 'tess@example.com',
	});

	const items = (await run(step('setup.check', { testPatientId: byId(id) }), [{}, {}]))
		.succeeded()
		.json(STEP);
	const named = (wanted: string) =>
		items.filter(({ result }) => result === wanted).map(({ check }) => check);

	expect(named('fail')).toEqual(['Summary', 'Sharing of letters']);
	expect(named('pass')).toEqual(
		expect.arrayContaining(['Test Patient', 'n8n version', 'Clock', 'Redis', 'Repeated writes']),
	);
	expect(items.find(({ check }) => check === 'Scope: bookings.cancel').affects).toContain(
		'Booking > Cancel',
	);
	expect(clinic.data.tasks.all()).toHaveLength(1);
});
