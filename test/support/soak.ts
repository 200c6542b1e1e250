import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import type { Clinic, FaultKind } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { UNKNOWN_ID } from './mishaps';
import { byId, rowsOf, step } from './steps';
import type { Step } from './workflows';

const FAULTS: FaultKind[] = [
	'rateLimit',
	'conflict',
	'serverError',
	'gatewayHtml',
	'dropAfter',
	'errorAfter',
	'stall',
	'stallAfter',
	'expireToken',
];

const mark = '={{ $json.mark }}';
const patientId = byId('={{ $json.patient }}');
const person = { firstName: 'Soak', lastName: mark, dateOfBirth: '03/04/1985' };

/** Each kind of write, with the table that it must end up in. */
const WRITES = [
	[
		'tasks',
		step('task.create', { content: mark, dueDate: '2027-07-01', additionalFields: { patientId } }),
	],
	['notes', step('note.create', { patientId, additionalFields: { content: mark } })],
	['leads', step('lead.create', { additionalFields: person })],
	['testResults', step('testResult.create', { patientId, title: mark })],
	[
		'bookings',
		step('booking.create', {
			patientId,
			serviceVariantId: byId(SEED.variants.consultation),
			timing: 'recall',
			recallDueDate: '2037-07-01',
			additionalFields: { informationForStaffMembers: mark },
		}),
	],
] as const;

/** 2,000 writes as 20 jobs. One row in fifty names a patient who does not exist. */
export const SOAK_JOBS = Array.from({ length: 20 }, (_, job) => {
	const [table, what] = WRITES[job % WRITES.length];
	const rows = rowsOf(100, (row) => ({
		mark: `Mark-${job}-${row}-end`,
		patient: row % 50 === 17 ? UNKNOWN_ID : SEED.patients.sian,
	}));
	return { table, what: what as Step, rows };
});

export function spoilOneRequestInFive(clinic: Clinic, seed: number) {
	clinic.faults.random({ seed, rate: 0.2, kinds: FAULTS, retryAfter: 1 });
}

interface JobOutput {
	items: INodeExecutionData[];
	errorItems: INodeExecutionData[];
}

/** Each row is stored once and said to be, or said to have failed and stored at most unconfirmed. */
export function expectEveryRowAccountedFor(clinic: Clinic, outputs: JobOutput[]) {
	const fates: Record<string, number> = {};
	SOAK_JOBS.forEach(({ table, rows }, job) => {
		const records = clinic.data[table].all().map((record) => JSON.stringify(record));
		const { items, errorItems } = outputs[job];
		rows.forEach((row, index) => {
			const isItsOwn = ({ pairedItem }) => (pairedItem as IDataObject).item === index;
			const stored = records.filter((record) => record.includes(row.mark as string));
			const said = [
				...items
					.filter(isItsOwn)
					.map(({ json }) => (stored[0]?.includes(`"id":"${json.id}"`) ? 'stored' : 'another id')),
				...errorItems
					.filter(isItsOwn)
					.map(({ json }) => (/unconfirmed/.test(json.error as string) ? 'unconfirmed' : 'failed')),
			];
			const fate = `${said.join(' and ')}: ${stored.length}`;
			fates[fate] = (fates[fate] ?? 0) + 1;
		});
	});

	const allowed = ['stored: 1', 'failed: 0', 'unconfirmed: 0', 'unconfirmed: 1'];
	expect(allowed).toEqual(expect.arrayContaining(Object.keys(fates)));
	// 32 rows cannot be stored. Nearly all of the others must get through.
	expect(fates['stored: 1']).toBeGreaterThan(1950);
	const met = new Set(clinic.requests.flatMap(({ fault }) => fault ?? []));
	expect([...met].sort()).toEqual([...FAULTS].sort());
}

export function secretsIn(text: string, clinic: Clinic, clients = [clinic.credentials]) {
	const secrets = [...clients.map(({ clientSecret }) => clientSecret), ...clinic.issuedTokens];
	return secrets.filter((secret) => text.includes(secret));
}
