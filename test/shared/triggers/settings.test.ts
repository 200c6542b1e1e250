import { SEED } from '../../../sandbox/clinic';
import { HOUR } from '../../../sandbox/clinic/time';
import { byId, byName } from '../../support/steps';
import { many, sorted, useTriggers } from './useTriggers';

const options = { daysBack: 1, daysAhead: 25 };
const { okafor, rahman } = SEED.clinicians;

it.each([
	['leadCreated', 'leads', 'addLead', { leadType: 'referral' }, { lead_type: 'referral' }],
	[
		'bookingCreated',
		'bookings',
		'addBooking',
		{ clinicianId: byId(rahman) },
		{ clinician_id: rahman },
	],
] as const)(
	'%s does not fire for a record that is edited into its filter',
	async (event, table, add, filters, edit) => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start(event, { filters, options });
		const { id } = act[add]();
		await minutes(1, trigger);
		clock.advance(HOUR);

		act.edit(table, id, edit);
		const wanted = act[add](edit as object);
		await minutes(1, trigger);
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([wanted.id]);
	},
);

it('includes patients at one request for 25, and keeps its place when asked to', async () => {
	const { act, start, sent } = await useTriggers();
	const trigger = await start('invoiceCreated');
	const patients = many(60, () => act.addPatient());
	for (const { id } of patients) act.addInvoice({ patient_id: id });

	await trigger.publish({ options: { includePatient: true } });

	const emails = trigger.items.map(
		({ patient_id, patient_email }) => `${patient_id} ${patient_email}`,
	);
	expect(sorted(emails)).toEqual(sorted(patients.map(({ id, email }) => `${id} ${email}`)));
	expect(sent('GET', '/v1/patients')).toHaveLength(3);
});

describe('a filter By Name', () => {
	it('is looked up once, and outlasts a restart and a change of name', async () => {
		const { act, start, minutes, sent } = await useTriggers();
		const filters = { clinicianId: byName('Rahman') };
		const trigger = await start('bookingCreated', { filters, options });
		act.edit('clinicians', rahman, { last_name: 'Ali' });
		const [{ id }] = [rahman, okafor].map((clinician_id) => act.addBooking({ clinician_id }));

		await trigger.restart();
		await minutes(3, trigger);

		expect(trigger.ids).toEqual([id]);
		expect(sent('GET', '/v1/clinicians')).toHaveLength(1);
	});

	it.each(['listMemberAdded', 'listMemberRemoved'])('names the list of %s', async (event) => {
		const { act, start, minutes } = await useTriggers();
		const { waiting, fluClinic } = SEED.lists;
		const join = (list_id) =>
			act.insert('listMembers', { list_id, patient_id: act.addPatient().id });
		const leaver = join(waiting);
		const trigger = await start(event, { listId: byName('waiting list') });
		const [joiner] = [waiting, fluClinic].map(join);
		act.remove('listMembers', leaver.id);
		await minutes(5, trigger);

		const { patient_id } = event === 'listMemberAdded' ? joiner : leaver;
		expect(trigger.items).toMatchObject([{ list_id: waiting, patient_id }]);
	});

	it('looks up another name, and serves a test event', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('bookingCreated', {
			filters: { clinicianId: byName('Okafor') },
			options,
		});
		await trigger.publish({ filters: { clinicianId: byName('Rahman') } });
		const [{ id }] = [rahman, okafor].map((clinician_id) => act.addBooking({ clinician_id }));
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
		expect((await trigger.fetchTestEvent()).items).toMatchObject([{ id }]);
	});

	it('is refused at activation if nobody has that name', async () => {
		const { start } = await useTriggers();

		await expect(
			start('bookingCreated', { filters: { clinicianId: byName('Nobody') } }),
		).rejects.toThrow(/'Clinician' matches no clinician.*Okafor/);
	});

	it('lets nothing else through when the API was down at activation', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		await clinic.goDown();
		const trigger = await start('bookingCreated', {
			filters: { clinicianId: byName('Rahman') },
			options,
		});
		await minutes(1, trigger);
		const [{ id }] = [rahman, okafor].map((clinician_id) => act.addBooking({ clinician_id }));

		await clinic.comeUp();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});
