import type { Clinic } from '../sandbox/clinic';
import { ENDPOINTS, LATER_ENDPOINTS, startClinic } from '../sandbox/clinic';
import { expectToKeep } from './compatibility/snapshot';
import { operations } from './support/catalog';
import { itRunsEveryOperation, OPERATIONS_EXERCISED } from './support/everyOperation';
import { untruePreviews } from './support/previews';
import { UNPACED } from './support/steps';
import { runStep } from './support/workflows';

const shape = ({ method, path }) => `${method} ${path.replace(/:\w+/g, ':id')}`;

describe('the contract with the API', () => {
	it('has an operation for each of the 76 endpoints, and for revoking a token', () => {
		const expected = ENDPOINTS.map(shape).filter((endpoint) => endpoint.includes('/v1/'));
		const offered = new Set(
			operations
				.filter(({ endpoint }) => !endpoint.mayBeAbsent)
				.map(({ endpoint }) => shape(endpoint)),
		);

		expect(expected).toHaveLength(76);
		expect([...offered].sort()).toEqual([...expected, 'POST /oauth/revoke'].sort());
	});

	it('names the scope that the endpoint needs, wherever it names one', () => {
		const needed = new Map(
			[...ENDPOINTS, ...LATER_ENDPOINTS].map((endpoint) => [shape(endpoint), endpoint.scope]),
		);
		const named = operations.map(({ endpoint }) => endpoint).filter(({ scope }) => scope);

		expect(named.map(({ scope }) => scope)).toEqual(
			named.map((endpoint) => needed.get(shape(endpoint))),
		);
	});

	it('has a case below for every operation', () => {
		expect(OPERATIONS_EXERCISED.sort()).toEqual(operations.map(({ name }) => name).sort());
	});
});

describe('against the sandbox', () => {
	let clinic: Clinic;
	beforeAll(async () => {
		clinic = await startClinic({ rateLimits: false, importMs: 0, scanMs: 0, reportMs: 0 });
	});
	afterAll(() => clinic.close());

	const outputs = itRunsEveryOperation(async (step, rows) => {
		const { error, items } = await runStep({ ...clinic.credentials, ...UNPACED }, step, { rows });
		if (error) throw new Error(error.message);
		return items;
	});

	it('outputs the fields that the editor previews', () => {
		expect(untruePreviews(outputs)).toEqual([]);
	});

	it('keeps every released output key', () => {
		const keys = Object.entries(outputs).map(([name, json]) => [name, Object.keys(json).sort()]);
		expectToKeep('outputs.json', Object.fromEntries(keys));
	});
});
