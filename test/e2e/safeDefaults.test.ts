import { SEED } from '../../sandbox/clinic';
import { byId, step } from '../support/steps';
import { fromRows, sharedN8n, STEP, usePractices } from './support';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const patientId = byId(SEED.patients.sian);
const fromUrl = { patientId, fileSource: 'url', fileUrl: 'https://files.example.com/a.pdf' };
const SHARE = 'automaticallyCreateResourcePermissionForPatient';
const posts = (clinic) =>
	clinic.requests.filter(({ method, path }) => `${method} ${path}` === 'POST /v1/letters');

it.each([
	['nothing set', 2, {}, [false, false]],
	['sharing on', 2, { [SHARE]: true }, [true, false]],
	[
		'sharing saved under Additional Fields',
		1,
		{ additionalFields: { [SHARE]: true } },
		[true, false],
	],
	[
		'sharing saved under Additional Fields',
		2,
		{ additionalFields: { [SHARE]: true } },
		[true, false],
	],
	['sharing left out', 2, { options: { omitSharing: true } }, [undefined, undefined]],
])('sends a letter with %s, in version %i', async (_, version, parameters, expected) => {
	const { clinic, run } = await openPractice({ importMs: 0 });

	(await run({ ...step('letter.create', { ...fromUrl, ...parameters }), version })).succeeded();

	const [{ body }] = posts(clinic);
	expect([
		body.automatically_create_resource_permission_for_patient,
		body.notify_patient_of_resource_permission,
	]).toEqual(expected);
});

it('fails on a file that cannot be imported, and uploads nothing twice when retried', async () => {
	const { clinic, nodeOf } = await openPractice({ importMs: 500 });
	const files = await n8n.filesNode({ 'a.pdf': 'A', 'corrupt.pdf': 'B', 'z.pdf': 'C' });
	const settings = { retryOnFail: true, waitBetweenTries: 50 };

	const failed = await n8n.run(
		fromRows([{}], files, nodeOf(step('letter.create', { patientId }), settings)),
	);
	const retried = await n8n.retry(failed.id);

	expect(failed.error.message).toMatch(/could not import.*item 2; 2 items were written/);
	expect(retried.error.message).toBe(failed.error.message);
	expect(posts(clinic)).toHaveLength(3);
});

it('sums up a dry run with names, and old and new values', async () => {
	const { clinic, run } = await openPractice();
	const { city } = clinic.data.patients.get(SEED.patients.sian);
	const move = { patientId, updateFields: { city: 'York' }, options: { dryRun: true } };

	const [{ summary }] = (await run(step('patient.update', move))).succeeded().json(STEP);

	expect(summary).toBe(
		`Would update this patient: Ms Siân Pritchard (born 12 Jun 1984). City: ${city} → York.`,
	);
	expect(clinic.data.patients.get(SEED.patients.sian).city).toBe(city);
});
