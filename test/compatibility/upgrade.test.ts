import { PracticePlatformOAuth2Api } from '../../credentials/PracticePlatformOAuth2Api.credentials';
import { FORBIDDEN } from '../support/mishaps';
import { nodeTypes } from '../support/nodeTypes';
import { UNPACED } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { retryExecution } from '../support/workflows';
import { readAccount } from '../../nodes/shared/api/account';
import { JOBS_CLINIC, replay, ROWS, WRITES } from './failedJobs';
import { expectTodaysBehaviour, keptBy } from './savedNodes';
import { RELEASES, storedBy } from './stored';

describe.each(RELEASES)('what %s stored', (release) => {
	const { credential, nodes, executions, triggers } = storedBy(release);
	const steps = [...Object.values(executions), ...Object.values(triggers)].map(({ step }) => step);

	it('opens with every value of every node', () => {
		const saved = [...Object.values(nodes), ...steps];
		const opened = saved.map((each) =>
			keptBy(nodeTypes.getByNameAndVersion(each.node).description, each, { withDefaults: true }),
		);

		expect(opened).toMatchObject(saved.map(({ parameters }) => parameters));
	});

	it.each(Object.entries(nodes))("runs today's behaviour for %s", async (name, saved) => {
		const { clinic, run } = await useClinic();
		const { error, json } = await run(saved);

		expect(error?.message).toBeUndefined();
		expectTodaysBehaviour(name, clinic, json);
	});

	it("opens with the credential's values, and goes on using its token", async () => {
		const type = new PracticePlatformOAuth2Api();
		const { headers } = await type.authenticate(credential, { url: '/v1/token' });

		expect(type.properties.map(({ name }) => name)).toEqual(
			expect.arrayContaining(Object.keys(credential)),
		);
		expect(readAccount(credential).pace).toEqual(UNPACED);
		expect(headers).toEqual({ Authorization: `Bearer ${credential.accessToken}` });
	});

	it.each(Object.entries(executions))(
		'writes each row once in a retry of %s',
		async (name, stored) => {
			const { clinic, credentials, run } = await useClinic(JOBS_CLINIC);
			clinic.faults.add({ ...FORBIDDEN, ...WRITES });
			const failed = await run(stored.step, { rows: ROWS });
			failed.run.data.executionData.contextData['node:Node'] = stored.context;
			const expectEachRowOnce = await replay(name, stored, clinic);

			const { error, json } = await retryExecution(credentials, failed, stored.step);

			expect(error?.message).toBeUndefined();
			expect(json).toHaveLength(ROWS.length);
			expectEachRowOnce();
		},
	);
});
