import { SEED } from '../../../sandbox/clinic';
import { DAY, stamp } from '../../../sandbox/clinic/time';
import { packageNodes } from '../../support/nodeTypes';
import { byId } from '../../support/steps';
import { changingLists } from './host';
import { eventIds, many, useTriggers } from './useTriggers';

const options = { daysBack: 1, daysAhead: 25 };
const { okafor, rahman } = SEED.clinicians;

describe('bookingChanged', () => {
	it('says what changed', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const trigger = await start('bookingChanged', { options });
		const { id } = act.addBooking();
		const edits = [
			{},
			{ end_time: stamp(clinic.now() + 2 * DAY) },
			{ clinician_id: rahman, location_id: SEED.locations.richmond },
			{ information_for_patient: 'Bring your medicines' },
			{ service_id: SEED.services.physiotherapy },
			{ status: 'arrived' },
			{ status: 'canceled' },
		];

		for (const edit of edits) {
			act.editBooking(id, edit);
			await minutes(1, trigger);
		}

		const changes = trigger.items.map((item) => `${item.changes as string}`);
		expect(changes).toEqual([
			'created',
			'time',
			'clinician,place',
			'service',
			'status',
			'canceled',
		]);
		expect(eventIds(trigger)).toBe(6);
	});

	it('gives the start time before a move, also across a restart', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const { id, start_time } = act.addBooking();
		const trigger = await start('bookingChanged', { options });

		act.rescheduleBooking(id, clinic.now() + 3 * DAY);
		await trigger.restart();
		act.setBookingStatus(id, 'arrived');
		await minutes(1, trigger);

		expect(trigger.items).toMatchObject([
			{ previous_start_time: start_time, previous_start_time_london: expect.any(String) },
			{ changes: ['status'], previous_start_time: null },
		]);
	});

	it("fills a clinician's calendar, and tells it of a visit that goes to another", async () => {
		const { act, start, minutes } = await useTriggers();
		const [{ id }, canceled] = many(2, () => act.addBooking({ clinician_id: rahman }));
		act.cancelBooking(canceled.id);
		const trigger = await start('bookingChanged', {
			filters: { clinicianId: byId(rahman) },
			options: { ...options, includeExisting: true },
		});

		for (const edit of [{ clinician_id: okafor }, { status: 'arrived' }]) {
			act.editBooking(id, edit);
			await minutes(1, trigger);
		}

		expect(trigger.items).toMatchObject([
			{ id, changes: ['existing'], passes_filters: true },
			{ id, changes: ['clinician'], passes_filters: false },
		]);
	});
});

describe('an update', () => {
	it.each([
		['patientUpdated', 'Patient', { city: 'Bath', title: 'Prof' }],
		['leadUpdated', 'Lead', { internal_notes: 'Rang twice', postcode: 'N1 9GU' }],
		['invoiceUpdated', 'Invoice', { invoice_notes: 'By cheque' }],
	])('of %s lists its fields, and holds them although simplified', async (event, kind, edit) => {
		const { act, start, minutes } = await useTriggers();
		const { id } = act[`add${kind}`]();
		const trigger = await start(event, { simplify: true });

		act[`update${kind}`](id, edit);
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.items).toMatchObject([{ id, ...edit, changes: Object.keys(edit) }]);
		expect(trigger.items[0]).not.toHaveProperty('county');
		expect(JSON.stringify(trigger.saved)).not.toMatch(/"(Bath|Prof)"|Rang twice|N1 9GU|By cheque/);
	});

	it('fires only for the chosen fields', async () => {
		const { act, start, minutes } = await useTriggers();
		const [moved, renamed] = many(2, () => act.addPatient().id);
		const trigger = await start('patientUpdated', { watchedFields: ['address', 'phone'] });

		act.updatePatient(moved, { postcode: 'N1 9GU' });
		act.updatePatient(renamed, { last_name: 'Jones' });
		act.addPatient();
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([moved]);
	});

	it('is neither a link signed anew, a field that the API gains, nor a renamed clinician', async () => {
		const { act, host, minutes } = await useTriggers();
		const { id } = act.addLead({ clinician_id: rahman });
		let [signature, filename] = [0, 'referral.pdf'];
		const trigger = host('leadUpdated');
		trigger.intercept = changingLists(({ data }) => {
			const attachments = [{ id, filename, download_url: `https://example.com/${signature++}` }];
			return { data: data.map((lead) => ({ ...lead, attachments, [`field${signature}`]: 1 })) };
		});
		await trigger.activate();

		act.edit('clinicians', rahman, { last_name: 'Ali' });
		await minutes(2, trigger);
		expect(trigger.ids).toEqual([]);
		filename = 'scan.pdf';
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it.each(['patientUpdated', 'leadUpdated', 'invoiceUpdated'])(
		'offers only choices that %s can tell',
		async (event) => {
			const { act, host, minutes } = await useTriggers();
			for (const add of ['addLead', 'addInvoice'] as const) act[add]();
			const choices = packageNodes
				.flatMap(({ description }) => description.properties)
				.find(
					({ name, displayOptions }) =>
						name === 'watchedFields' && displayOptions.show.event.includes(event),
				).options as Array<{ value: string }>;
			let isEdited = false;
			const triggers = choices.map(({ value }) => host(event, { watchedFields: [value] }));
			for (const trigger of triggers) {
				trigger.intercept = changingLists(({ data: [record] }) => {
					const edited = Object.keys(record).map((key) => [
						key,
						key === 'id' ? record.id : 'edited',
					]);
					return { data: [isEdited ? Object.fromEntries(edited) : record] };
				});
				await trigger.activate();
			}

			isEdited = true;
			await minutes(2, ...triggers);

			expect(triggers.map(({ ids }) => ids.length)).toEqual(choices.map(() => 1));
		},
	);
});

it('starts at most one empty execution an hour for changes that can hide no event', async () => {
	const { act, start, minutes } = await useTriggers();
	const ids = many(10, () => act.addBooking().id);
	const filters = { clinicianId: byId(okafor) };
	const trigger = await start('bookingStatusChanged', { filters, options });

	for (const id of ids) {
		act.setBookingStatus(id, 'arrived');
		act.addBooking({ clinician_id: rahman });
		await minutes(1, trigger);
	}

	expect(trigger.executions).toEqual([[]]);
});
