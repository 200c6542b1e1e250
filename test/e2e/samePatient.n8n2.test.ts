import { step } from '../support/steps';
import { sharedN8n, STEP, usePractices } from './support';

const open = usePractices(sharedN8n());
const details = {
	firstName: '={{ $json.firstName }}',
	lastName: 'Quill',
	dateOfBirth: '={{ $json.dateOfBirth }}',
};
const ADA = { firstName: 'Ada', dateOfBirth: '03/04/1985' };
const ROWS = [
	ADA,
	{ ...ADA, firstName: 'Aad' },
	{ ...ADA, dateOfBirth: '04/03/1985' },
	{ ...ADA, firstName: 'Eve' },
];

it('registers a patient once, refuses her slips, and registers her twin', async () => {
	const { clinic, run } = await open({ empty: true, quirks: { patientMatching: 'never' } });
	const create = step('patient.create', { additionalFields: details });
	const json = async (...given: Parameters<typeof run>) =>
		(await run(...given)).succeeded().json(STEP);

	await Promise.all([json(create, [ADA]), json(create, [ADA])]);
	const found = await json(step('patient.find', details), [...ROWS, { firstName: 'Ada' }]);
	const created = await json(create, ROWS, { onError: 'continueRegularOutput' });

	const similar = { match: 'none', similar_count: 1 };
	const refused = { error: expect.stringContaining("'Allow Similar'") };
	expect(found).toMatchObject([
		{ match: 'found' },
		similar,
		similar,
		{ similar_count: 0 },
		similar,
	]);
	expect(created).toMatchObject([{ was_created: false }, refused, refused, { was_created: true }]);
	expect(clinic.data.patients.all()).toMatchObject([{ first_name: 'Ada' }, { first_name: 'Eve' }]);
});
