import { SEED } from '../../../sandbox/clinic';
import { byId, rowsOf, step } from '../../support/steps';
import { runStep } from '../../support/workflows';
import {
	adas,
	ADAS_VISIT,
	CONTINUE,
	DIARY,
	fileItem,
	LAB,
	PATIENTS,
	useRegistered,
} from '../sheets/importing/practice';

const NEWCOMERS = [
	PATIENTS,
	'Di,Lowe,01/02/1990,,lowes@example.com',
	'Ed,Lowe,05/06/1950,,lowes@example.com',
	'Flo,Hart,07/08/1960,9990000123,',
	'Flo,Hart,07/08/1960,9990000131,',
];
const VISITS = [DIARY, ADAS_VISIT, 'Ben Marsh,25/12/1970,12/07/2032,11:00,Okafor,GP follow-up'];
const RESULTS = [LAB, adas('R1', 'Na', '140'), adas('R1', 'K', '4'), adas('R2', 'Urea', '5')];
const DI = { firstName: 'Di', lastName: 'Lowe', dateOfBirth: '01/02/1990' };
const UNCHECKED = { options: { skipDiaryChecks: true } };

/** The API matches nobody and accepts clashes, so only the nodes keep a record from being doubled. */
async function useRivals(options = {}) {
	const practice = await useRegistered({ quirks: { patientMatching: 'never' }, ...options });
	const { clinic, clock, credentials, sent } = practice;
	const other = { ...credentials, ...clinic.addClient() };
	return {
		...practice,
		other,
		/** Runs `meanwhile` when `first` has read all that it plans by, and has begun its first write. */
		async during(first: () => Promise<{ json }>, meanwhile: () => Promise<{ json }>) {
			const before = sent('POST').length;
			clinic.faults.add({ kind: 'slow', delayMs: 150, method: 'POST', path: /^\/v1\// });
			const running = first();
			await clock.until(() => sent('POST').length > before);
			return (await Promise.all([running, meanwhile()])).map(({ json }) => json);
		},
	};
}

const upload = (credentials, resource: string, file: string[], parameters = {}) =>
	runStep(credentials, step(`${resource}.import`, parameters), { items: [fileItem(file)] });
const register = (credentials, additionalFields) =>
	runStep(credentials, step('patient.create', { additionalFields }), { settings: CONTINUE });
const outcomesOf = (json) => json.map(({ outcome }) => outcome);

describe.each([
	['patient', NEWCOMERS, {}, 'patients', 4, 'patient_id'],
	['booking', VISITS, {}, 'bookings', 2, 'booking_id'],
	['booking', VISITS, UNCHECKED, 'bookings', 2, 'booking_id'],
	['testResult', RESULTS, {}, 'testResults', 2, 'test_result_id'],
] as const)('one %s sheet (%#)', (resource, file, parameters, table, count, id) => {
	it.each(['one credential', 'two credentials'])(
		'uploaded twice at once with %s is stored once',
		async (how) => {
			const { clinic, credentials, other } = await useRivals();
			const before = clinic.data[table].size;

			const [one, two] = await Promise.all(
				[credentials, how === 'one credential' ? credentials : other].map(
					async (each) => (await upload(each, resource, [...file], parameters)).json,
				),
			);

			expect(clinic.data[table].size - before).toBe(count);
			expect(one.map((row, at) => outcomesOf([row, two[at]]).sort())).toEqual(
				Array(file.length - 1).fill(['created', 'found']),
			);
			expect(one.map((row) => row[id])).toEqual(two.map((row) => row[id]));
			expect([...one, ...two].flatMap(({ problems }) => problems)).toEqual([]);
		},
	);

	it('does not wait for, or count, the same sheet in another clinic', async () => {
		const [here, there] = [await useRivals(), await useRivals()];
		here.clinic.faults.add({ kind: 'stall', method: 'POST', path: /^\/v1\// });
		here.clock.frozen = true;
		const stalled = upload(here.credentials, resource, [...file], parameters);
		await here.clock.until(() => here.sent('POST').length > 0);

		const { json } = await upload(there.credentials, resource, [...file], parameters);

		expect(outcomesOf(json)).toEqual(Array(file.length - 1).fill('created'));
		expect(here.sent('POST')).toHaveLength(1);
		stalled.cancel();
		await stalled.catch(() => {});
	});
});

describe('a patient import and Create', () => {
	it.each([
		[DI, { was_created: false }],
		[{ ...DI, lastName: 'Low' }, { error: expect.stringContaining('another spelling') }],
	])('Create of %j sees the row that is on its way', async (details, answer) => {
		const { credentials, other, during } = await useRivals();

		const [, created] = await during(
			() => upload(credentials, 'patient', NEWCOMERS),
			() => register(other, details),
		);

		expect(created).toMatchObject([answer]);
	});

	it.each([
		[{ firstName: 'Flo', lastName: 'Hart', dateOfBirth: '07/08/1960' }, 'found'],
		[{ firstName: 'Flo', lastName: 'Harte', dateOfBirth: '07/08/1960' }, 'conflict'],
		[{ firstName: 'Guy', lastName: 'Penn', nhsNumber: '9990000123' }, 'conflict'],
		[{ firstName: 'Guy', lastName: 'Penn', dateOfBirth: '07/08/1960' }, 'created'],
	])('a later row sees %j, whom Create has just added', async (details, outcome) => {
		const { clinic, clock, credentials, other, sent } = await useRivals();
		// The import sleeps before it sends its first row again.
		clinic.faults.add({ kind: 'serverError', method: 'POST', path: '/v1/patients' });
		clock.frozen = true;
		const importing = upload(credentials, 'patient', NEWCOMERS.slice(0, 4));
		await clock.until(() => sent('POST').length > 0);

		expect((await register(other, details)).json).toMatchObject([{ was_created: true }]);
		clock.frozen = false;

		expect(outcomesOf((await importing).json)).toEqual(['created', 'created', outcome]);
	});

	it('sees a patient whose reply another run never got', async () => {
		const { clinic, credentials, other } = await useRivals();
		const before = clinic.data.patients.size;
		const lost = { method: 'POST', path: '/v1/patients' } as const;
		clinic.faults.add({ ...lost, kind: 'errorAfter' });
		clinic.faults.add({ ...lost, kind: 'gatewayHtml', times: 7 });

		const runs = await Promise.all([register(credentials, DI), register(other, DI)]);

		expect(runs.flatMap(({ json }) => json)).toEqual(
			expect.arrayContaining([
				{ error: expect.stringContaining('unconfirmed') },
				expect.objectContaining({ was_created: false }),
			]),
		);
		expect(clinic.data.patients.size - before).toBe(1);
	});

	it('answers a registered patient while a write for a relative is stuck', async () => {
		const { clinic, clock, credentials, sent } = await useRivals();
		const ada = { firstName: 'Ada', lastName: 'Quill', dateOfBirth: '03/04/1985' };
		clinic.faults.add({ kind: 'stall', method: 'POST', path: '/v1/patients' });
		clock.frozen = true;
		const stalled = register(credentials, { ...ada, firstName: 'Eve' });
		await clock.until(() => sent('POST').length > 0);

		expect((await register(credentials, ada)).json).toMatchObject([{ was_created: false }]);
		stalled.cancel();
		await stalled.catch(() => {});
	});

	it('lets a live caller in within seconds, though every row has her email', async () => {
		const { clock, credentials, sent } = await useRivals({ rateLimits: true });
		const email = 'home@example.com';
		const rows = rowsOf(25).map(
			(_, at) => `Pat,${'Abcde'.repeat(at + 1)},01/01/${1930 + at},,${email}`,
		);
		const importing = upload(credentials, 'patient', [PATIENTS, ...rows]);
		await clock.until(() => sent('POST').length >= 8);
		const start = Date.now();

		const { json } = await register(credentials, { ...DI, email });

		expect(json).toMatchObject([{ was_created: true }]);
		const [own] = sent('POST').filter(({ body }) => body.first_name === 'Di');
		expect(own.at - start).toBeLessThan(30_000);
		expect(outcomesOf((await importing).json)).toEqual(Array(25).fill('created'));
	});

	it('searches again for each row once it has run for longer than notes are kept', async () => {
		const { clinic, clock, credentials } = await useRivals();
		clock.frozen = true;
		const slowly = { ...credentials, patientCreatesPerMinute: 1 };
		const importing = upload(slowly, 'patient', NEWCOMERS.slice(0, 3));
		await clock.untilSleeping();
		clinic.act.addPatient({ first_name: 'Ed', last_name: 'Lowe', date_of_birth: '1950-06-05' });
		clock.advance(61 * 60_000);

		expect(outcomesOf((await importing).json)).toEqual(['created', 'found']);
	});
});

it('updates a patient once when the sheet is uploaded twice at once', async () => {
	const { credentials, other, sent } = await useRivals();
	const file = [PATIENTS, 'Ada,Quill,03/04/1985,,new@example.com'];

	const runs = await Promise.all(
		[credentials, other].map((each) => upload(each, 'patient', file, { updateExisting: true })),
	);

	expect(outcomesOf(runs.flatMap(({ json }) => json)).sort()).toEqual(['found', 'updated']);
	expect(sent('PATCH')).toHaveLength(1);
});

it('gives a time to an import or to Create with another credential, never to both', async () => {
	const { clinic, credentials, other, ids, during } = await useRivals();
	const booking = step('booking.create', {
		patientId: byId(ids.cy),
		serviceVariantId: byId(SEED.variants.consultation),
		startTime: '2032-07-12T09:30:00',
		additionalFields: { clinicianId: byId(SEED.clinicians.okafor) },
	});

	const [report, created] = await during(
		() => upload(credentials, 'booking', [DIARY, ADAS_VISIT]),
		() => runStep(other, booking, { settings: CONTINUE }),
	);

	expect(outcomesOf(report)).toEqual(['created']);
	expect(created).toMatchObject([{ error: expect.stringContaining('is not free') }]);
	expect(clinic.data.bookings.size).toBe(1);
});

it.each(['create', 'createMany'])(
	'files only the rest of a report whose first test %s is filing',
	async (operation) => {
		const { clinic, clock, credentials, other, ids, sent } = await useRivals();
		const sodium = {
			observation_name: 'Na',
			observation_value: 140,
			observed_at: '2026-11-24T09:30:00Z',
		};
		const result = step(`testResult.${operation}`, {
			patientId: byId(ids.ada),
			title: 'Renal',
			options: { extraFields: JSON.stringify({ test_result_items: [sodium] }) },
		});
		// Create holds its lock while it sleeps before its second request.
		clinic.faults.add({ kind: 'serverError', method: 'POST', path: /^\/v1\// });
		const filing = runStep(other, result);
		clock.frozen = true;
		await clock.until(() => sent('POST').length > 0);
		const importing = upload(credentials, 'testResult', RESULTS);
		await clock.until(() => sent('GET', '/v1/test_results').length > 0);
		clock.frozen = false;
		await filing;

		expect(outcomesOf((await importing).json)).toEqual(['found', 'created', 'created']);
		expect(
			clinic.data.testResults
				.all()
				.map(({ test_result_items }) => test_result_items.map((item) => item.observation_name)),
		).toEqual([['Na'], ['K'], ['Urea']]);
	},
);

it('takes a patient off a list in two runs at once, and fails neither', async () => {
	const { clinic, run, ids } = await useRivals();
	const [list] = clinic.data.lists.all();
	const member = { listId: byId(list.id), patientId: byId(ids.ada) };
	await run(step('listMember.add', member));
	clinic.faults.add({ kind: 'serverError', method: 'DELETE' });

	const runs = await Promise.all([1, 2].map(() => run(step('listMember.removePatient', member))));

	expect(runs.map(({ error }) => error)).toEqual([undefined, undefined]);
	expect((await run(step('listMember.getAll', { listId: member.listId }))).json).toEqual([]);
});

it.each([
	['patient', NEWCOMERS, {}, '/v1/patients', 1],
	['booking', VISITS, UNCHECKED, '/v1/bookings', 1],
	// The patient's own, and everyone's for the reports' numbers.
	['testResult', RESULTS, {}, '/v1/test_results', 2],
])(
	'reads no more for a lone %s import than its plan does',
	async (resource, file, more, path, reads) => {
		const { credentials, sent } = await useRivals();

		await upload(credentials, resource, file, more);

		expect(sent('GET', path)).toHaveLength(reads);
	},
);
