import type { Clinic } from '../../../sandbox/clinic';
import { startClinic } from '../../../sandbox/clinic';
import { operations } from '../../support/catalog';
import { itRunsEveryOperation } from '../../support/everyOperation';
import { UNPACED } from '../../support/steps';
import { runStep } from '../../support/workflows';

/** An id, a timestamp or date as the API writes it, one of its names, or a slip of the code. */
const UNREADABLE = /[\da-f]{8}-[\da-f]{4}|\d{4}-\d\d-\d\d|[a-z]_[a-z]|undefined|null|\[object/;
/** The API has no way to read a period, or another organization. */
const NAMELESS = /(?<=this availability period: |Organization: )ID \S+/;

let clinic: Clinic;
beforeAll(async () => {
	clinic = await startClinic({ rateLimits: false, importMs: 0, scanMs: 0, reportMs: 0 });
});
afterAll(() => clinic.close());

async function run(what, rows) {
	const { error, items } = await runStep({ ...clinic.credentials, ...UNPACED }, what, { rows });
	if (error) throw new Error(error.message);
	return items;
}

describe('a dry run first says in plain words what will be done by', () => {
	itRunsEveryOperation(run, async ({ node, parameters }, rows) => {
		const name = `${parameters.resource}.${parameters.operation}`;
		if (operations.find((each) => each.name === name).endpoint.method === 'GET') return;
		const options = { ...(parameters.options as object), dryRun: true };
		clinic.requests.length = 0;
		const [{ json }] = await run({ node, parameters: { ...parameters, options } }, rows);

		expect(json.summary).toMatch(/^Would .*\.$/);
		expect(String(json.summary).replace(NAMELESS, '')).not.toMatch(UNREADABLE);
		expect(
			clinic.requests.filter(({ method, path }) => method !== 'GET' && path.startsWith('/v1')),
		).toEqual([]);
	});
});
