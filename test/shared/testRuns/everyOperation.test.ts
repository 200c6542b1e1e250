import type { Clinic } from '../../../sandbox/clinic';
import { startClinic } from '../../../sandbox/clinic';
import { operations } from '../../support/catalog';
import { itRunsEveryOperation } from '../../support/everyOperation';
import { UNPACED } from '../../support/steps';
import { runStep } from '../../support/workflows';
import { tryOut } from './editor';

let clinic: Clinic;
beforeAll(async () => {
	clinic = await startClinic({ rateLimits: false, importMs: 0, scanMs: 0, reportMs: 0 });
});
afterAll(() => clinic.close());

/** A number's last nine digits are the same in every way of writing it. */
function contacts() {
	return [...clinic.data.patients.all(), ...clinic.data.leads.all()]
		.flatMap(({ email, mobile, phone }) => [email, mobile?.slice(-9), phone?.slice(-9)])
		.filter(Boolean);
}

describe('in a test run, and then for real', () => {
	itRunsEveryOperation(async (step, rows) => {
		const credentials = { ...clinic.credentials, ...UNPACED };
		const { resource, operation } = step.parameters;
		const { endpoint } = operations.find(({ name }) => name === `${resource}.${operation}`);
		const raw = { ...step, parameters: { ...step.parameters, simplify: false } };
		const items = rows.map((json) => ({ json }));
		const before = clinic.requests.length;

		const tried = [await tryOut(credentials, [step], { items })];
		if (endpoint.simplify) tried.push(await tryOut(credentials, [raw], { items }));

		const sent = clinic.requests.slice(before).filter(({ path }) => path !== '/oauth/token');
		expect(sent.filter(({ method }) => method !== 'GET')).toEqual([]);
		for (const { error, first } of tried) {
			expect(error).toBeUndefined();
			expect(first[1].dry_run).toBe(endpoint.method === 'GET' ? undefined : true);
		}

		const real = await runStep(credentials, step, { rows });
		if (real.error) throw new Error(real.error.message);
		const shown = JSON.stringify(tried.map(({ json }) => json)).replaceAll(' ', '');
		expect(contacts().filter((contact) => shown.includes(contact))).toEqual([]);
		return real.items;
	});
});
