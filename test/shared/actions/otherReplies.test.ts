import { SEED } from '../../../sandbox/clinic';
import { byId, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

// The specification leaves these replies open, so the real service may send them.

const ID = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
const LETTER_ID = '9a1d7c52-0e3b-4f68-8a24-5b6c7d8e9f01';
const WAIT = { waitUntilFinished: true, maxWaitSeconds: 5 };
const upload = {
	patientId: byId(SEED.patients.sian),
	fileSource: 'url',
	fileUrl: 'https://files.example.com/a.pdf',
	options: WAIT,
};

async function runWith(what, ...bodies) {
	const { clinic, run } = await useClinic();
	bodies.forEach((body) => clinic.faults.add({ kind: 'reply', status: 200, body }));
	return await run(what);
}

describe('an import batch', () => {
	const batch = (item) => ({
		id: ID,
		object: 'remote_file_import_batch',
		items: [{ id: 'item', position: 0, ...item }],
	});
	const counted = (completed, failed) => ({
		id: ID,
		items: [],
		total_count: 1,
		completed_count: completed,
		failed_count: failed,
	});
	const started = { id: LETTER_ID, remote_file_import_batch_id: ID };

	it.each(['letter.create', 'letter.createMany'])(
		'is waited for when it is itself the reply to %s',
		async (name) => {
			const { json } = await runWith(
				step(name, upload),
				batch({ status: 'pending' }),
				batch({ status: 'succeeded', created_resource_id: LETTER_ID }),
				{ id: LETTER_ID, object: 'letter' },
			);

			expect(json).toMatchObject([{ ...started, object: 'letter' }]);
		},
	);

	it.each([
		[step('letter.create', upload), [started]],
		[step('lead.create', { additionalFields: { lastName: 'Ng' }, options: WAIT }), [started]],
		[step('importBatch.wait', { importBatchId: byId(ID) }), []],
	])('that only counts its failure still fails (%#)', async (what, first) => {
		const { error } = await runWith(what, ...first, counted(0, 1));

		expect(error?.message).toContain('could not import');
	});

	it('that only counts its success gives the record', async () => {
		const { json } = await runWith(step('letter.create', upload), started, counted(1, 0), {
			id: LETTER_ID,
			object: 'letter',
		});

		expect(json).toEqual([{ ...started, object: 'letter' }]);
	});

	it('is not finished while its counts are null', async () => {
		const { json } = await runWith(
			step('importBatch.wait', { importBatchId: byId(ID) }),
			{ ...counted(null, null), total_count: null },
			counted(1, 0),
		);

		expect(json).toEqual([counted(1, 0)]);
	});
});

it.each([
	['has the status "failed"', step('report.create', { options: WAIT }), { status: 'failed' }],
	['holds no link to a file', step('letter.download', { letterId: byId(ID) }), { id: ID }],
])('does not blame the malware scan when the record %s', async (cause, what, record) => {
	const { error } = await runWith(what, record, record);

	expect(error.message).toContain(cause);
});

it('books nothing when the next free slot has no time', async () => {
	const { clinic, run, sent } = await useClinic();
	clinic.faults.add({
		kind: 'reply',
		path: '/v1/next_availability_slot',
		status: 200,
		body: { data: null },
	});
	const { error } = await run(
		step('booking.create', {
			patientId: byId(SEED.patients.sian),
			serviceVariantId: byId(SEED.variants.consultation),
			timing: 'nextFreeSlot',
		}),
	);

	expect(error.message).toContain('No free slot');
	expect(sent('POST')).toEqual([]);
});

it.each([
	['email', () => ({ email: 'ZOE@example.com' })],
	['first_name', () => ({ firstName: 'zoë' })],
	['last_name', () => ({ lastName: 'Quill' })],
	['date_of_birth', () => ({ dateOfBirth: '02/01/1931' })],
	['phone_number', () => ({ phoneNumber: '07700 900987' })],
	['ids[]', (ids) => ({ ids })],
])('finds no other patient when the server ignores the filter %s', async (filter, filtersFor) => {
	const { clinic, run } = await useClinic({ quirks: { ignoreFilters: [filter] } });
	const { id } = clinic.act.addPatient({
		first_name: 'Zoë',
		last_name: 'Quill',
		email: 'zoe@example.com',
		date_of_birth: '1931-01-02',
		mobile: '07700900987',
		mobile_country_dial_code: 'GB',
	});
	const { json } = await run(step('patient.getAll', { filters: filtersFor(id) }));

	expect(json.map((patient) => patient.id)).toEqual([id]);
});
