import { registerPatients } from '../shared/sheets/expected';
import { rowsOf, step, UNPACED } from '../support/steps';
import { fromRows, practiceNode, sharedN8n, STEP, usePractices } from './support';

const open = usePractices(sharedN8n());
const UNHELPFUL = { empty: true, quirks: { patientMatching: 'never' } } as const;
const NAMES = ['Di Lowe', 'Ed Fox', 'Flo Hart', 'Guy Penn', 'Hana Roy', 'Ivo West'];
const ADA = { Patient: 'Ada Quill', DOB: '03/04/1985' };
const PATIENTS = NAMES.map((Name, at) => ({ Name, DOB: `1${at}/02/1990` }));
const VISITS = rowsOf(6, (at) => ({
	...ADA,
	Date: `1${at}/07/2032`,
	Time: '09:30',
	Clinician: 'Okafor',
	Service: 'GP follow-up',
}));
const RESULTS = rowsOf(6, (at) => ({ ...ADA, Test: 'Na', Result: '140', Date: `1${at}/11/2026` }));
const WRITES = { method: 'POST', path: /^\/v1\// } as const;

/** Replies take long enough for the runs to overlap. */
async function openWithTwoCredentials() {
	const practice = await open(UNHELPFUL);
	const { clinic } = practice;
	registerPatients(clinic);
	clinic.faults.add({ ...WRITES, kind: 'slow', delayMs: 300, times: 100 });
	const other = await sharedN8n().createCredential({ ...clinic.addClient(), ...UNPACED });
	const runAsOther = ({ node, parameters }, rows) =>
		sharedN8n().run(fromRows(rows, practiceNode(node, other, parameters, { name: STEP })));
	return { ...practice, runAsOther };
}

it.each([
	['patient', PATIENTS, {}, 'patients'],
	['booking', VISITS, { skipDiaryChecks: true }, 'bookings'],
	['testResult', RESULTS, {}, 'testResults'],
])(
	'stores once a %s sheet that two credentials upload at once',
	async (name, rows, options, table) => {
		const { clinic, run, runAsOther } = await openWithTwoCredentials();
		const before = clinic.data[table].size;
		const node = step(`${name}.import`, { options });

		const runs = await Promise.all([run(node, rows), runAsOther(node, rows)]);

		const [one, two] = runs.map((each) => each.succeeded().json(STEP));
		expect(one.map(({ outcome }, at) => [outcome, two[at].outcome].sort())).toEqual(
			Array(6).fill(['created', 'found']),
		);
		expect(clinic.data[table].size - before).toBe(6);
	},
);

it('registers once a patient whom an import and Create both bring', async () => {
	const { clinic, run, runAsOther } = await openWithTwoCredentials();
	const additionalFields = { firstName: 'Ivo', lastName: 'West', dateOfBirth: '15/02/1990' };

	const [report, [created]] = (
		await Promise.all([
			run(step('patient.import'), PATIENTS),
			runAsOther(step('patient.create', { additionalFields }), [{}]),
		])
	).map((each) => each.succeeded().json(STEP));

	expect(report.at(-1)).toMatchObject({
		outcome: created.was_created ? 'found' : 'created',
		patient_id: created.id,
	});
	expect(clinic.data.patients.size).toBe(9);
});

it('stores once a row whose reply is lost and that the list does not show yet', async () => {
	const { clinic, run } = await open(UNHELPFUL);
	const body = { data: [], has_more: false };
	clinic.faults.add({
		kind: 'reply',
		status: 200,
		method: 'GET',
		path: '/v1/patients',
		body,
		times: 9,
	});
	clinic.faults.add({ ...WRITES, kind: 'errorAfter' });
	clinic.faults.add({ ...WRITES, kind: 'reply', status: 403 });

	const retried = await run(step('patient.import'), PATIENTS, { retryOnFail: true });

	expect(retried.succeeded().json(STEP)).toMatchObject(Array(6).fill({ outcome: 'created' }));
	expect(clinic.data.patients.size).toBe(6);
});
