import { read, utils } from '@e965/xlsx';

import { SEED } from '../../../sandbox/clinic';
import { DAY, stamp } from '../../../sandbox/clinic/time';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { CASES } from '../triggers/cases';
import { useTriggers } from '../triggers/useTriggers';
import { patientTrigger, PINNED_EVENT, tryOut } from './editor';

const ANN = { first_name: 'Ann', email: 'ann@example.com', mobile: '07700900321' };
const STAND_IN_EMAIL = expect.stringMatching(/@example\.invalid$/);
const STAND_IN_ID = expect.stringMatching(/^7e577e57-/);
const LAST_ID = byId('={{ $json.id }}');
const FILE = { fileSource: 'url', fileUrl: 'https://files.example.com/a.pdf' };
const REAL = /ann@example|700\s?900\s?321/;

async function useAnn() {
	const rig = await useClinic({ rateLimits: false });
	rig.clock.advance(DAY);
	const ann = rig.clinic.act.addPatient(ANN);
	rig.clock.advance(2000);
	return { ...rig, ann };
}

async function useAnnsEvent() {
	const rig = await useAnn();
	const [event] = (await tryOut(rig.credentials, [], { pinned: null })).first;
	return { ...rig, event };
}

describe('a run from a test event', () => {
	it.each([
		['fetched', null],
		['pinned', PINNED_EVENT],
		['pinned and edited', { id: 'anything' }],
	])('%s, stores nothing after its keys are dropped, and says so', async (_, pinned) => {
		const { credentials, sent } = await useAnn();
		const task = taskStep({ options: { dryRun: false } });

		const { first, hints } = await tryOut(credentials, [task], { pinned, items: [{ json: {} }] });

		expect(first[1]).toMatchObject({ dry_run: true, id: STAND_IN_ID });
		expect(hints).toMatchObject([{ message: expect.stringContaining("'Live Test'") }]);
		expect(sent('POST')).toEqual([]);
	});

	it('is one too where the event is pinned to another kind of trigger', async () => {
		const { credentials, sent } = await useAnn();
		const trigger = { node: 'input', parameters: {} };

		await tryOut(credentials, [taskStep()], { trigger });
		expect(sent('POST')).toEqual([]);

		await tryOut(credentials, [taskStep()], { trigger, pinned: { is_test: true } });
		expect(sent('POST')).toHaveLength(1);
	});

	it.each([
		['email', { email: '={{ $json.email }}' }],
		['number', { phoneNumber: '={{ $json.phone_number }}' }],
	])('finds the patient by the stand-in for their %s, after a restart too', async (_, detail) => {
		const { credentials, ann, event } = await useAnnsEvent();
		const find = [step('patient.find', detail)];
		let restarted: typeof tryOut;
		const { afterAll: original } = globalThis;
		// A second copy of the helpers may not add hooks from inside a test.
		globalThis.afterAll = () => undefined;
		jest.isolateModules(() => ({ tryOut: restarted } = jest.requireActual('./editor')));
		globalThis.afterAll = original;

		for (const attempt of [tryOut, restarted]) {
			const { first } = await attempt(credentials, find, { pinned: event });
			expect(first[1]).toMatchObject({ match: 'found', id: ann.id, email: event.email });
		}
		expect(event).toMatchObject({ id: ann.id, email: STAND_IN_EMAIL, is_test: true });
	});

	it('goes on with the records that it did not create', async () => {
		const { credentials, sent, clinic } = await useAnn();
		const start = stamp(Math.ceil(clinic.now() / DAY + 400) * DAY + DAY / 2);

		const { error, first } = await tryOut(credentials, [
			step('patient.create', {
				additionalFields: { firstName: 'Bea', lastName: 'New', email: 'bea@example.com' },
			}),
			step('patient.get', { patientId: LAST_ID }),
			step('booking.create', {
				patientId: LAST_ID,
				serviceVariantId: byId(SEED.variants.consultation),
				startTime: start,
				additionalFields: { clinicianId: byId(SEED.clinicians.okafor) },
			}),
			step('booking.cancel', { bookingId: LAST_ID }),
			step('note.getAll', { filters: { patientId: byId('={{ $json.patient_id }}') } }),
		]);

		const [, created, read, booked, canceled, note] = first;
		expect(error).toBeUndefined();
		expect(created).toMatchObject({ id: STAND_IN_ID, body: { email: STAND_IN_EMAIL } });
		expect(read).toMatchObject({ id: created.id, first_name: 'Bea', email: created.email });
		expect(booked).toMatchObject({
			id: STAND_IN_ID,
			patient_name: 'Bea New',
			patient_email: created.email,
			clinician_name: expect.stringContaining('Okafor'),
		});
		expect(canceled).toMatchObject({ id: booked.id, status: 'canceled', start_time: start });
		expect(note).toBeUndefined();
		expect(sent('POST')).toEqual([]);
	});

	it('shows a record as its update would leave it', async () => {
		const { credentials, ann, event } = await useAnnsEvent();
		const update = step('patient.update', {
			patientId: byId(ann.id),
			updateFields: { lastName: 'Wed' },
		});

		const { first } = await tryOut(credentials, [update]);

		expect(first[1]).toMatchObject({ id: ann.id, last_name: 'Wed', email: event.email });
		expect(first[1].display_name).toMatch(/Ann Wed$/);
	});

	it("shows a lead's new stage, to its later nodes but not to the next run", async () => {
		const { credentials } = await useAnn();
		const leadId = byId(SEED.leads.website);
		const get = step('lead.get', { leadId });
		const updateFields = { stageId: byId(SEED.stages.contacted) };

		const { first } = await tryOut(credentials, [
			get,
			step('lead.update', { leadId, updateFields }),
			get,
		]);

		const [, before, updated, after] = first.map(({ stage_name }) => stage_name);
		expect([updated, after]).toEqual(['Contacted', 'Contacted']);
		expect(before).not.toBe('Contacted');
		expect((await tryOut(credentials, [get])).first[1].stage_name).toBe(before);
	});

	it.each(['new', 'stored'])('cancels a %s visit at the time that it moved it to', async (kind) => {
		const { credentials, clinic, ann, run } = await useAnn();
		const noon = (days: number) => stamp(Math.ceil(clinic.now() / DAY + days) * DAY + DAY / 2);
		const book = step('booking.create', {
			patientId: byId(ann.id),
			serviceVariantId: byId(SEED.variants.consultation),
			startTime: noon(400),
		});
		const stored = kind === 'stored' && (await run(book)).json[0];

		const { error, first } = await tryOut(credentials, [
			stored ? step('booking.get', { bookingId: byId(stored.id as string) }) : book,
			step('booking.update', { bookingId: LAST_ID, updateFields: { startTime: noon(407) } }),
			step('booking.cancel', { bookingId: LAST_ID }),
		]);

		const [, booked, moved, canceled] = first;
		expect(error).toBeUndefined();
		expect(booked).toMatchObject({
			status: 'confirmed',
			service_variant_id: SEED.variants.consultation,
			service_variant_name: 'GP consultation',
		});
		expect(canceled).toMatchObject({ id: booked.id, status: 'canceled', start_time: noon(407) });
		expect(canceled.summary).toContain(moved.start_time_london);
	});

	it('names real records beside those that it did not create', async () => {
		const { credentials, clinic, ann } = await useAnn();
		const list = clinic.data.lists.get(SEED.lists.fluClinic);

		const { first } = await tryOut(credentials, [
			step('patient.create', { additionalFields: { firstName: 'Bea', lastName: 'New' } }),
			step('listMember.add', { listId: byId(list.id), patientId: LAST_ID }),
			step('list.create', { additionalFields: { name: 'Recalls' } }),
			step('listMember.add', { listId: LAST_ID, patientId: byId(ann.id) }),
		]);

		expect(first[2].summary).toContain(`List: ${list.name}; Patient: Bea New`);
		expect(first[4].summary).toMatch(/List: Recalls; Patient: .*Ann /);
	});

	it.each(['letter.create', 'letter.createMany', 'testResult.create', 'testResult.createMany'])(
		'finds the import of %s finished',
		async (operation) => {
			const { credentials, ann } = await useAnn();
			const importBatchId = byId('={{ $json.remote_file_import_batch_id }}');

			const { error, first } = await tryOut(credentials, [
				step(operation, { patientId: byId(ann.id), title: 'Scan', ...FILE }),
				step('importBatch.wait', { importBatchId }),
			]);

			expect(error).toBeUndefined();
			expect(first[2]).toMatchObject({ id: first[1].id, patient_id: ann.id });
		},
	);

	it.each([
		[
			step('letter.create', { patientId: byId(SEED.patients.sian), ...FILE }),
			step('letter.download', { letterId: LAST_ID }),
		],
		[
			step('report.create', { additionalFields: { reportType: 'bookings' } }),
			step('file.download', { fileId: LAST_ID }),
		],
	])('says that it stored no file to download, %#', async (create, download) => {
		const { credentials } = await useAnn();

		const { error } = await tryOut(credentials, [create, download]);

		expect(error.message).toContain('The test run stored no such file');
	});

	it.each(['stopWorkflow', 'continueRegularOutput'] as const)(
		'conceals what an error quotes, under %s',
		async (onError) => {
			const { clinic, credentials, ann } = await useAnn();
			const error = { code: 'refused', message: 'Not for ann@example.com on 07700 900321' };
			clinic.faults.add({ kind: 'reply', path: /patients/, status: 400, body: { error } });
			const get = step('patient.get', { patientId: byId(ann.id) });

			const result = await tryOut(credentials, [get], { settings: { onError } });

			expect(JSON.stringify(result)).toContain('Not for test-');
			expect(JSON.stringify(result)).not.toMatch(REAL);
		},
	);

	it("conceals an import's report, and gives its new rows ids", async () => {
		const { credentials, sent } = await useAnn();
		const row = { 'First name': 'Cy', 'Last name': 'Row', Email: ANN.email, Mobile: 7700900321 };
		const items = ['01/02/1990', 'never'].map((DOB) => ({ json: { ...row, DOB } }));

		const importing = step('patient.import', { options: { correctionsField: 'fix' } });

		const { json, outputs } = await tryOut(credentials, [importing], { items });

		expect(json[1]).toMatchObject([
			{ outcome: 'created', dry_run: true, patient_id: STAND_IN_ID },
			{ outcome: 'rejected' },
		]);
		const [sheet] = Object.values(read(outputs[1][0].binary.fix.data, { type: 'base64' }).Sheets);
		const toCorrect = utils.sheet_to_json(sheet);
		expect(toCorrect).toMatchObject([{ DOB: 'never', Email: STAND_IN_EMAIL }]);
		expect(JSON.stringify([json, toCorrect])).not.toMatch(REAL);
		expect(sent('POST')).toEqual([]);
	});

	it("shows a clinician's own email", async () => {
		const { clinic, credentials } = await useAnn();
		const { id, email } = clinic.data.clinicians.get(SEED.clinicians.okafor);

		const { first } = await tryOut(credentials, [step('clinician.get', { clinicianId: byId(id) })]);

		expect(first[1].email).toBe(email);
	});
});

describe('a real run', () => {
	it('stores no stand-in, and looks nobody up by one', async () => {
		const { run, sent, event, ann } = await useAnnsEvent();
		const update = (updateFields: object) =>
			step('patient.update', { patientId: byId(ann.id), updateFields });
		const steps = [
			update({ email: event.email }),
			update({ mobile: event.phone_number }),
			taskStep({ content: `Phone:\n${event.phone_number}` }),
			taskStep({
				options: { extraFields: { patient_id: '7e577e57-0000-4000-8000-0123456789ab' } },
			}),
			step('patient.find', { email: event.email }),
		];

		for (const each of steps) {
			expect((await run(each)).error.message).toContain('which a test run made up');
		}
		const rows = [{ Name: 'Cy Row', DOB: '01/02/1990', Email: event.email }];
		expect((await run(step('patient.import'), { rows })).json).toMatchObject([
			{ outcome: 'rejected', problems: [expect.stringContaining('which a test run made up')] },
		]);
		expect([...sent('POST'), ...sent('PATCH')]).toEqual([]);
	});
});

describe('Live Test', () => {
	it.each([null, PINNED_EVENT])('writes and shows real contacts, pinned as %j', async (pinned) => {
		const { credentials, ann, sent } = await useAnn();
		const steps = [taskStep(), step('patient.get', { patientId: byId(ann.id) })];
		const trigger = patientTrigger({ liveTest: true });

		const { first } = await tryOut(credentials, steps, { trigger, pinned });

		expect(first[0]).toMatchObject(pinned ?? { email: ANN.email, is_test: true });
		expect(first[2].email).toBe(ANN.email);
		expect(sent('POST')).toHaveLength(1);
	});

	it("changes neither a published trigger's saved state nor its events", async () => {
		const { clinic, clock, start, prepare, minutes } = await useTriggers();
		const id = prepare('patientCreated');
		const [plain, switched] = [await start('patientCreated'), await start('patientCreated')];
		await minutes(1, plain, switched);

		// A trigger that started afresh at the edit would take this for history.
		CASES.patientCreated.happen(clinic, id);
		clock.advance(10_000);
		await switched.publish({ liveTest: true });
		await minutes(3, plain, switched);

		expect(plain.items).toMatchObject([{ email: clinic.data.patients.get(id).email }]);
		expect(switched.items).toEqual(plain.items);
	});
});

it.each(Object.keys(CASES))("conceals the contacts in %s's test event", async (event) => {
	const { clinic, clock, start, prepare } = await useTriggers();
	const id = prepare(event);
	prepare(event);
	const trigger = await start(event, { simplify: false });
	clock.advance(60_000);
	CASES[event].happen(clinic, id);
	clock.advance(2000);

	const { items } = await trigger.fetchTestEvent();

	const people = [...clinic.data.patients.all(), ...clinic.data.leads.all()];
	const contacts = people.flatMap(({ email, mobile }) => [email, mobile?.slice(-6)]);
	const shown = JSON.stringify(items).replace(/[\da-f-]{32,}/g, '');
	expect(items).toHaveLength(1);
	expect(contacts.filter((contact) => contact && shown.includes(contact))).toEqual([]);
});
