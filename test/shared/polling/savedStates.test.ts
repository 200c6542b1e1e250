import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { fixedId } from '../../../sandbox/clinic/seed/ids';
import { useClinic } from '../../support/useClinic';
import { CASES, DAY, MINUTE } from './cases';
import { useTriggers } from './useTriggers';

// Users' databases hold states like these, so a file is never edited or written again.
// For a new event or format, SAVE_STATES=1 writes the files that are missing.
const FOLDER = join(__dirname, 'states', 'v1');
const BEGINNING = Date.parse('2027-03-01T09:00:00Z');
// The state holds a hash of the address, and the clinic's port differs in each run.
const BASE_URL = 'http://127.0.0.1/clinic';

/** The same clinic and the same past in every run. */
async function usePast(event: string) {
	// This starts the virtual clock, whose end also undoes the line after it.
	await useClinic({ empty: true });
	let now = BEGINNING;
	Date.now = () => now;
	const { clinic, host } = await useTriggers({
		rateLimits: false,
		client: { id: 'saved-states', secret: 'invented' },
	});
	const { prepare, happen } = CASES[event];
	const [history, emitted, missed] = ['history', 'emitted', 'missed'].map(fixedId);
	for (const id of [history, emitted, missed]) prepare?.(clinic, id);
	happen(clinic, history);

	const trigger = host(event);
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
			now += MINUTE;
			if (runsTrigger) await trigger.poll();
		},
		async afterSaving() {
			now += MINUTE;
			happen(clinic, missed);
			now += DAY;
			await trigger.restart();
			now += MINUTE;
			await trigger.poll();
		},
	};
	return { ...steps, trigger, missed };
}

async function save(event: string, file: string) {
	const { trigger, beforeSaving, afterSaving } = await usePast(event);
	await beforeSaving(true);
	const { parameters, saved: state } = trigger;
	await afterSaving();
	const next = trigger.items[1];
	const saved = { parameters, state, nextEventId: next.event_id, keys: Object.keys(next) };
	writeFileSync(file, JSON.stringify(saved));
}

describe.each(Object.keys(CASES))('the saved state of %s', (event) => {
	const file = join(FOLDER, `${event}.json`);
	const read = () => JSON.parse(readFileSync(file, 'utf8'));

	it('carries on with no repeat and no miss, and the same event_id and keys', async () => {
		if (process.env.SAVE_STATES && !existsSync(file)) await save(event, file);
		const { parameters, state, nextEventId, keys } = read();
		const { trigger, missed, beforeSaving, afterSaving } = await usePast(event);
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
	});
});
