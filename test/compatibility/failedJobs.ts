import type { IDataObject } from 'n8n-workflow';

import type { Clinic } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { KIND } from '../../sandbox/clinic/options';
import { signIn } from '../sandbox/caller';
import { byId, step, taskStep } from '../support/steps';
import type { Step } from '../support/workflows';
import type { StoredExecution } from './stored';

interface FailedJob {
	step: Step;
	/** How many requests were confirmed before the one whose answer was lost. */
	confirmed: number;
	/** The clinic's records of the kind that it writes. */
	records(clinic: Clinic): Array<{ patient_id: string | null }>;
}

const PATIENTS = [SEED.patients.wei, SEED.patients.yusuf, SEED.patients.chloe];
export const ROWS: IDataObject[] = PATIENTS.map((patient, index) => ({ patient, index }));
export const WRITES = { method: 'POST', path: /^\/v1\// };
/** The first release left a booking's clinician and length to the API. */
export const JOBS_CLINIC = { quirks: KIND, rateLimits: false, importMs: 0, scanMs: 0 };

const patientId = byId('={{ $json.patient }}');
const visit = {
	patientId,
	serviceId: byId(SEED.services.consultation),
	serviceVariantId: byId(SEED.variants.consultation),
};
const tasks = { confirmed: 1, records: ({ data }) => data.tasks.all() };
const bookings = { confirmed: 1, records: ({ data }) => data.bookings.all() };

/** Jobs that write one record for each of `ROWS`, and failed in an outage that began as a write was stored. */
export const FAILED_JOBS: Record<string, FailedJob> = {
	tasks: { ...tasks, step: taskStep({ additionalFields: { patientId } }) },
	'tasks with an Idempotency Key': {
		...tasks,
		step: taskStep({
			additionalFields: { patientId },
			options: { idempotencyKey: '=order-{{ $json.index }}' },
		}),
	},
	'a batch of results': {
		step: step('testResult.createMany', { patientId, title: 'Bloods' }),
		confirmed: 0,
		records: ({ data }) => data.testResults.all(),
	},
	letters: {
		step: step('letter.create', {
			patientId,
			fileSource: 'url',
			fileUrl: 'https://files.example.com/discharge.pdf',
		}),
		// A confirmed letter would name an import batch that a replay cannot make again.
		confirmed: 0,
		records: ({ data }) => data.letters.all(),
	},
	'bookings at set times': {
		...bookings,
		step: step('booking.create', { ...visit, startTime: '=2040-07-02 1{{ $json.index }}:00' }),
	},
	'bookings at the next free slot': {
		...bookings,
		step: step('booking.create', { ...visit, timing: 'nextFreeSlot', fromDate: '2040-07-02' }),
	},
};

/** Brings a clinic to where the job left it. Returns a check that each row has been written once. */
export async function replay(name: string, { writes }: StoredExecution, clinic: Clinic) {
	const { records } = FAILED_JOBS[name];
	const seeded = records(clinic).length;
	const api = await signIn(clinic.credentials);
	for (const { path, body, key } of writes) {
		expect((await api.post(path, body, { key })).status).toBeLessThan(300);
	}
	return () =>
		expect(
			records(clinic)
				.slice(seeded)
				.map(({ patient_id }) => patient_id),
		).toEqual(PATIENTS);
}
