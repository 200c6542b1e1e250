import type { Clinic } from '../../../sandbox/clinic';
import { SCOPES, SEED, startClinic } from '../../../sandbox/clinic';
import { londonDate } from '../../../sandbox/clinic/time';
import { operations } from '../../support/catalog';
import { itRunsEveryOperation } from '../../support/everyOperation';
import { byId, step, taskStep, UNPACED } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';

const without = (...scopes: string[]) => SCOPES.filter((each) => !scopes.includes(each));
const dryTask = taskStep({ options: { dryRun: true } });

describe('a dry run fails without its published scope', () => {
	let clinic: Clinic;
	const refused = new Set<string>();
	beforeAll(async () => {
		clinic = await startClinic({ rateLimits: false, importMs: 0, scanMs: 0, reportMs: 0 });
	});
	afterAll(() => clinic.close());

	itRunsEveryOperation(
		async (what, rows) =>
			(await runStep({ ...clinic.credentials, ...UNPACED }, what, { rows })).items,
		async ({ node, parameters }, rows) => {
			const name = `${parameters.resource}.${parameters.operation}`;
			const { method, scope } = operations.find((each) => each.name === name).endpoint;
			if (method === 'GET' || !scope) return;
			const options = { ...(parameters.options as object), dryRun: true };
			const credentials = { ...clinic.addClient({ scopes: without(scope) }), ...UNPACED };
			const { error } = await runStep(
				credentials,
				{ node, parameters: { ...parameters, options } },
				{ rows },
			);

			expect(error?.message).toContain(`lacks the scope "${scope}"`);
			refused.add(name);
		},
	);

	it('in imports too', () => {
		expect([...refused]).toEqual(expect.arrayContaining(['booking.import', 'testResult.import']));
	});
});

it('fails a whole job for the scope of one of its parts', async () => {
	const { clinic } = await useClinic();
	const day = londonDate(Date.parse(clinic.data.bookings.get(SEED.bookings.coming).start_time));
	const clearing = step('booking.clearDiary', {
		clinicianId: byId(clinic.data.bookings.get(SEED.bookings.coming).clinician_id),
		from: day,
		to: day,
		visits: 'cancel',
		options: { dryRun: true },
	});

	const narrow = await runStep(clinic.addClient({ scopes: without('bookings.cancel') }), clearing);

	expect(narrow.error?.message).toContain('lacks the scope "bookings.cancel"');
	expect((await runStep(clinic.credentials, clearing)).json[0].outcome).toBe('canceled');
});

it('passes where the name of the scope is only a guess', async () => {
	const { clinic } = await useClinic();
	const credentials = clinic.addClient({ scopes: without('lists.create') });
	const list = step('list.create', {
		additionalFields: { name: 'Flu' },
		options: { dryRun: true },
	});

	expect((await runStep(credentials, list)).json).toMatchObject([{ dry_run: true }]);
});

it('passes once the scope has been added, although the old token lacks it', async () => {
	const { clinic, clock, sent } = await useClinic();
	const scopes = without('human_tasks.create');
	const credentials = clinic.addClient({ scopes });
	const rows = Array.from({ length: 30 }, () => ({ index: 1 }));
	const settings = { onError: 'continueRegularOutput' } as const;

	const { json } = await runStep(credentials, dryTask, { rows, settings });
	expect(json.filter(({ error }) => error)).toHaveLength(30);
	expect(sent('POST', '/oauth/token')).toHaveLength(1);

	scopes.push('human_tasks.create');
	clock.advance(60_000);
	expect((await runStep(credentials, dryTask)).json).toMatchObject([{ dry_run: true }]);
});
