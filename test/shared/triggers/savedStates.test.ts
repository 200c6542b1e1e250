import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import type { IDataObject } from 'n8n-workflow';

import { VERSION } from '../../../nodes/shared/triggers/checkpoint';
import { SEED } from '../../../sandbox/clinic';
import { fixedId } from '../../../sandbox/clinic/seed/ids';
import { DAY, MINUTE } from '../../../sandbox/clinic/time';
import { byId } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import type { Case } from './cases';
import { CASES, FIRST_CASES } from './cases';
import { detailsIn } from './patientData';
import { useTriggers } from './useTriggers';

// Users' databases hold states like these, so a file is never edited or written again.
// For a new event or format, SAVE_STATES=1 writes the files that are missing.
const STATES = [
	...Object.keys(FIRST_CASES).map((event) => ({ event, version: 1 })),
	...[2, VERSION].flatMap((version) => Object.keys(CASES).map((event) => ({ event, version }))),
];
const BEGINNING = Date.parse('2027-03-01T09:00:00Z');
// The state holds a hash of the address, and the clinic's port differs in each run.
const BASE_URL = 'http://127.0.0.1/clinic';

// The state holds a hash of the settings, so each kind of setting must go on hashing the same.
const SETTINGS: Record<string, IDataObject> = {
	bookingCanceled: {
		filters: {
			clinicianId: byId(SEED.clinicians.okafor),
			excludedCancellationSources: ['patient', 'api'],
			includeRecalls: true,
		},
		options: { daysAhead: 40 },
	},
	bookingChanged: { options: { daysBack: 0, daysAhead: 40 } },
	patientUpdated: { watchedFields: ['email', 'address'] },
	bookingRescheduled: { options: { daysBack: 0, daysAhead: 40 } },
	bookingStatusChanged: { options: { daysBack: 0, daysAhead: 40 } },
	formOverdue: {
		watch: 'chosen',
		patients: { patient: [{ patientId: byId(SEED.patients.sian) }] },
	},
	leadCreated: { filters: { leadType: 'inquiry' } },
};

/** Once its result is old, only the state knows of such a batch. */
const slowBatch: Pick<Case, 'prepare' | 'happen'> = {
	prepare({ act }, id) {
		act.addImportBatch({ id, items: ['pending'] });
		act.addTestResult({ id, remote_file_import_batch_id: id });
	},
	happen: ({ act }, id) => act.finishImportBatch(id),
};

/** The same clinic and the same past in every run. */
async function usePast(event: string, version = VERSION) {
	// This starts the virtual clock, whose end also undoes the line after it.
	await useClinic({ empty: true });
	let now = BEGINNING;
	Date.now = () => now;
	const { clinic, host } = await useTriggers({
		rateLimits: false,
		// A state holds sealed ids, which only the client that saved it can read.
		client: { id: `${event}-${version}`, secret: 'saved-states' },
		quirks: { maxPageSize: 1 },
	});
	const { polls = 1 } = CASES[event];
	const { prepare, happen } = event === 'importBatchFinished' ? slowBatch : CASES[event];
	const [history, emitted, missed] = ['history', 'emitted', 'missed'].map(fixedId);
	for (const id of [history, emitted, missed]) prepare?.(clinic, id);
	happen(clinic, history);

	const trigger = host(event, SETTINGS[event], 'durable');
	trigger.workflowId = 'saved-states';
	trigger.credentials = { ...trigger.credentials, baseUrl: BASE_URL };
	trigger.intercept = (request, send) =>
		send({ ...request, url: request.url.replace(BASE_URL, clinic.url) });

	const steps = {
		async beforeSaving(runsTrigger: boolean) {
			now += MINUTE;
			if (runsTrigger) await trigger.activate();
			now += MINUTE;
			if (runsTrigger) await trigger.poll();
			happen(clinic, emitted);
			for (let poll = 0; poll < polls; poll++) {
				now += MINUTE;
				if (runsTrigger) await trigger.poll();
			}
			// The last poll is cut short, so that the state holds places inside lists.
			now += 20 * MINUTE;
			clinic.faults.add({ kind: 'rateLimit', skip: event === 'leadStageChanged' ? 3 : 2 });
			if (runsTrigger) await trigger.poll();
			clinic.faults.clear();
		},
		async afterSaving() {
			now += MINUTE;
			happen(clinic, missed);
			now += DAY;
			await trigger.restart();
			for (let poll = 0; poll <= polls; poll++) {
				now += MINUTE;
				await trigger.poll();
			}
		},
	};
	return { ...steps, clinic, trigger, missed };
}

async function save(event: string, file: string) {
	const { trigger, beforeSaving, afterSaving } = await usePast(event);
	await beforeSaving(true);
	const { parameters, saved: state } = trigger;
	await afterSaving();
	const next = trigger.items[1];
	const saved = { parameters, state, nextEventId: next.event_id, keys: Object.keys(next) };
	writeFileSync(file, `${JSON.stringify(saved)}\n`);
}

it.each([
	['id', SEED.patients.sian],
	['mobile', '07700900123'],
	['date_of_birth', '1985-04-03'],
	['first_name', 'Elizabeth'],
])("would notice a patient's %s in a state", async (key, detail) => {
	const { clinic } = await useClinic({ empty: true });
	clinic.act.addPatient({ [key]: detail });

	expect(detailsIn({ lanes: { all: { after: detail } } }, clinic)).toEqual([detail]);
});

it('names every watched field for the first change to a record of a version 2 state', async () => {
	const file = join(__dirname, 'states', 'v2', 'patientUpdated.json');
	const { parameters, state } = JSON.parse(readFileSync(file, 'utf8'));
	const { clinic, trigger, missed, beforeSaving, afterSaving } = await usePast('patientUpdated', 2);
	await beforeSaving(false);
	Object.assign(trigger, { parameters, saved: state });
	await afterSaving();

	clinic.act.updatePatient(missed, { city: 'Bath' });
	await trigger.poll();

	expect(trigger.items.map(({ changes }) => changes)).toEqual([
		['address_line_1', 'address_line_2', 'city', 'country_code', 'county', 'email', 'postcode'],
		['city'],
	]);
});

describe.each(STATES)('the version $version state of $event', ({ event, version }) => {
	const file = join(__dirname, 'states', `v${version}`, `${event}.json`);
	const read = () => JSON.parse(readFileSync(file, 'utf8'));

	it('carries on with no repeat and no miss, and the same event_id and keys', async () => {
		if (process.env.SAVE_STATES && !existsSync(file)) await save(event, file);
		const { parameters, state, nextEventId, keys } = read();
		const { clinic, trigger, missed, beforeSaving, afterSaving } = await usePast(event, version);
		await beforeSaving(false);

		Object.assign(trigger, { parameters, saved: state });
		await afterSaving();

		expect(trigger.errors).toEqual([]);
		expect(trigger.items).toMatchObject([{ id: missed, event_id: nextEventId }]);
		expect(Object.keys(trigger.items[0])).toEqual(expect.arrayContaining(keys));
		// Only ids, hashes, times and status codes: nothing with a space, an @ or a name.
		JSON.stringify(trigger.saved, (_, value) => {
			if (typeof value === 'string') expect(value).toMatch(/^([a-z_]*|[\w-]{8,}|[\dT:-]+Z)$/);
			return value;
		});
		expect(detailsIn(trigger.saved, clinic)).toEqual([]);
	});
});
