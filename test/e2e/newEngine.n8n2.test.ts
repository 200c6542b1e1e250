import type { INode } from 'n8n-workflow';

import { freePort, LOOPBACK } from '../../sandbox/ports';
import { step, taskStep } from '../support/steps';
import type { OwnN8n } from './support';
import { fromRows, startOwnN8n, STEP } from './support';
import { startPostgres } from './support/queueServices';
import { contents, useJobs } from './support/retries';

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let n8n: OwnN8n;
beforeAll(async () => {
	postgres = await startPostgres();
	n8n = await startOwnN8n({
		env: {
			N8N_ENABLED_MODULES: 'engine-v2',
			N8N_ENGINE_DATABASE_URL: `postgres://n8n@${LOOPBACK}:${postgres.env.DB_POSTGRESDB_PORT}/postgres`,
			N8N_ENGINE_HOST: LOOPBACK,
			N8N_ENGINE_PORT: String(await freePort()),
			N8N_ENGINE_CONTROL_PLANE_PORT: String(await freePort()),
		},
	});
});
afterAll(async () => {
	await n8n?.server.kill();
	await postgres?.stop();
});

const { practice, calling } = useJobs(() => n8n);

const runOnNewEngine = (last: INode) =>
	n8n.run({ ...fromRows([{ index: 1 }], last), settings: { engineType: 'v2' } });

describe("on n8n's opt-in engine", () => {
	it('a write is refused, with nothing sent', async () => {
		const opened = await practice();
		const run = await runOnNewEngine(opened.nodeOf(taskStep()));

		expect(contents(opened)).toEqual([]);
		expect(run.status).toBe('error');
		expect(JSON.stringify(run.data.resultData)).toContain('engine cannot write safely');
	});

	it('a refused write does not pass for written under Continue', async () => {
		const opened = await practice();
		const run = await runOnNewEngine(opened.nodeOf(taskStep(), { continueOnFail: true }));

		expect(run.json(STEP)).toEqual([{ error: expect.stringContaining('cannot write safely') }]);
	});

	it('a write in a sub-workflow is refused too', async () => {
		const opened = await practice();
		const run = await runOnNewEngine(await calling('once', [opened.nodeOf(taskStep())]));

		expect(contents(opened)).toEqual([]);
		expect(JSON.stringify(run.data.resultData)).toContain('which run called this sub-workflow');
	});

	it.each([step('patient.getAll'), taskStep({ options: { dryRun: true } })])(
		'$parameters.resource $parameters.operation runs where it writes nothing',
		async (harmless) => {
			const run = await runOnNewEngine((await practice()).nodeOf(harmless));

			expect(run.succeeded().json(STEP)).not.toEqual([]);
		},
	);
});
