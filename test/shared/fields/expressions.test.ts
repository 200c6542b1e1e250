import { SEED } from '../../../sandbox/clinic';
import { byId, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const NOTHING = '={{ $json.missing }}';
const ACCEPT = { kind: 'reply', status: 200, body: { items: [] } } as const;
const patientId = byId(SEED.patients.sian);
const visit = {
	patientId,
	serviceVariantId: byId(SEED.variants.consultation),
	startTime: '01/07/2040 09:00',
};
const file = { patientId, title: 'A', fileSource: 'url', fileUrl: 'https://example.com/a.pdf' };

async function bodyOf(what, row = {}) {
	const { clinic, run, sent } = await useClinic();
	clinic.faults.add({ ...ACCEPT, method: 'POST', path: /^\/v1\// });
	const { error } = await run(what, { rows: [row] });
	expect(error?.message).toBeUndefined();
	return sent('POST').at(-1).body;
}

describe.each([NOTHING, '={{ null }}', '={{ " " }}'])('a switch that resolves to %s', (blank) => {
	const sharing = {
		automaticallyCreateResourcePermissionForPatient: blank,
		notifyPatientOfResourcePermission: blank,
	};
	const unshared = {
		automatically_create_resource_permission_for_patient: false,
		notify_patient_of_resource_permission: false,
	};

	it.each([
		['booking.create', { ...visit, notifyPatient: blank }, { notify_patient: false }],

		['testResult.create', { ...file, ...sharing }, unshared],
		['letter.create', { ...file, additionalFields: sharing }, unshared],
	])('keeps %s from reaching the patient', async (name, parameters, expected) => {
		expect(await bodyOf(step(name, parameters))).toMatchObject(expected);
	});

	it('leaves Simplify on', async () => {
		const { run } = await useClinic();
		const { json } = await run(step('patient.get', { patientId, simplify: blank }));

		expect(json[0]).toEqual((await run(step('patient.get', { patientId }))).json[0]);
	});
});

it('keeps a field when Extra Fields names it with an expression that finds nothing', async () => {
	const options = { extraFields: '={{ ({ notify_patient: $json.missing, room_id: null }) }}' };

	expect(await bodyOf(step('booking.create', { ...visit, options }))).toMatchObject({
		notify_patient: false,
		room_id: null,
	});
});

it.each([
	['No', 2],
	['Yes', undefined],
])('takes Return All from a cell that says %s', async (all, expected) => {
	const { clinic, run } = await useClinic();
	const { json } = await run(
		step('patient.getAll', { returnAll: '={{ $json.all }}', limit: '={{ "2" }}' }),
		{ rows: [{ all }] },
	);

	expect(json).toHaveLength(expected ?? clinic.data.patients.size);
});

it.each([
	['patient.create', { additionalFields: { lastName: NOTHING, countryCode: 'UK', sex: 'other' } }],
	['lead.create', { additionalFields: { lastName: NOTHING, referralSource: 'website' } }],
	['note.create', { patientId, additionalFields: { title: NOTHING, content: NOTHING } }],
	['list.create', { additionalFields: { name: NOTHING } }],
])('%s makes no record of a blank row and its fixed fields', async (name, parameters) => {
	const { clinic, run } = await useClinic();
	const { error } = await run(step(name, parameters));

	expect(error?.message).toContain('There is nothing to store');
	expect(clinic.requests).toEqual([]);
});

it('lets Extra Fields stand in for fields whose names are wrong', async () => {
	const options = { extraFields: '{"body": "Rang twice"}' };

	expect(await bodyOf(step('note.create', { patientId, options }))).toHaveProperty('body');
});
