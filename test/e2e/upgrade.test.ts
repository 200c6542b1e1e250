import { stringify } from 'flatted';
import type { INodeTypeDescription } from 'n8n-workflow';

import type { Clinic } from '../../sandbox/clinic';
import { startClinic } from '../../sandbox/clinic';
import { fetchAndClose } from '../../sandbox/loopback';
import type { Saved } from '../../sandbox/n8n/editor';
import { clinicOf, EVENTS, happen, idOf, minute, PAST } from '../compatibility/activeTriggers';
import { JOBS_CLINIC, replay, ROWS, WRITES } from '../compatibility/failedJobs';
import { expectTodaysBehaviour, keptBy } from '../compatibility/savedNodes';
import type { Stored, StoredExecution, StoredNode, StoredTrigger } from '../compatibility/stored';
import { RELEASES, storedBy } from '../compatibility/stored';
import { CASES } from '../shared/triggers/cases';
import { FORBIDDEN } from '../support/mishaps';
import type { OwnN8n } from './support';
import {
	chain,
	fromRows,
	node,
	openPractice,
	pollEvery,
	practiceNode,
	sharedN8n,
	startOwnN8n,
	STEP,
	usePractices,
} from './support';
import { runSql } from './support/database';
import { emitted, untilEmitted } from './support/triggers';

const POLL_SECONDS = 5;
const releases = RELEASES.map((release) => ({ release, ...storedBy(release) }));

describe.each(releases)('a node saved by $release', ({ nodes }) => {
	const n8n = sharedN8n();
	const newPractice = usePractices(n8n);
	const isTool = ([, saved]: [string, StoredNode]) => saved.node.endsWith('Tool');

	it("opens with every value in the editor's form", async () => {
		const { url, cookie } = n8n.handle;
		const reply = await fetchAndClose(`${url}/types/nodes.json`, { headers: { cookie } });
		const forms = (await reply.json()) as INodeTypeDescription[];
		const { nodeOf } = await newPractice();
		const saved = Object.values(nodes);
		const imported = saved.map((each, index) => nodeOf(each, { name: `Node ${index}` }));
		const workflow = await n8n.workflow((await n8n.createWorkflow(chain(...imported))).id);

		const opened = workflow.nodes.map(({ type, typeVersion, parameters }) =>
			keptBy(
				forms.find(({ name }) => name === type),
				{ node: type, version: typeVersion, parameters },
				{ withDefaults: true },
			),
		);

		expect(opened).toMatchObject(saved.map(({ parameters }) => parameters));
	});

	it.each(Object.entries(nodes).filter((entry) => !isTool(entry)))(
		"runs today's behaviour for %s",
		async (name, saved) => {
			const { clinic, run } = await newPractice({ importMs: 0, scanMs: 0, reportMs: 0 });

			expectTodaysBehaviour(name, clinic, (await run(saved)).succeeded().json(STEP));
		},
	);
});

// Each is first made with today's package. n8n is then stopped, and what the package had stored is
// replaced by what the release stored, as if n8n had been stopped to upgrade.
describe('after an upgrade', () => {
	let n8n: OwnN8n;
	const clinics: Clinic[] = [];
	const whileStopped: Array<() => Promise<void>> = [];
	const sites = new Map<string, Awaited<ReturnType<typeof setUp>>>();

	/** The clinic as it was half an hour after the triggers began. */
	async function clinicWithPast(credential: Stored['credential']) {
		const clockOffsetMs = minute(30) - Date.now();
		const clinic = await startClinic({ ...clinicOf(credential), clockOffsetMs });
		for (const [count, act] of PAST) {
			const clock = jest.spyOn(Date, 'now').mockReturnValue(minute(count) - clockOffsetMs);
			act(clinic);
			clock.mockRestore();
		}
		clinics.push(clinic);
		return clinic;
	}

	async function replace(sql: string, value: string, id: string) {
		expect(await runSql(n8n, `${sql} RETURNING 1`, value, id)).toHaveLength(1);
	}

	async function activate({ step, staticData }: StoredTrigger, credential: Saved) {
		const parameters = { ...step.parameters, pollTimes: pollEvery(POLL_SECONDS) };
		const trigger = practiceNode(step.node, credential, parameters, { typeVersion: step.version });
		const workflow = await n8n.activate(chain(trigger, node('noOp')));
		const state = JSON.stringify({ [`node:${trigger.name}`]: staticData });
		whileStopped.push(() =>
			replace('UPDATE workflow_entity SET staticData = ? WHERE id = ?', state, workflow.id),
		);
		return workflow;
	}

	async function fail(name: string, stored: StoredExecution) {
		const { clinic, run } = await openPractice(n8n, JOBS_CLINIC);
		clinics.push(clinic);
		clinic.faults.add({ ...FORBIDDEN, ...WRITES });
		const { id, data } = await run(stored.step, ROWS, { id: 'node-under-test' });
		data.executionData.contextData[`node:${STEP}`] = stored.context;
		whileStopped.push(() =>
			replace('UPDATE execution_data SET data = ? WHERE executionId = ?', stringify(data), id),
		);
		return { id, expectEachRowOnce: await replay(name, stored, clinic) };
	}

	async function setUp(stored: Stored) {
		const clinic = await clinicWithPast(stored.credential);
		const credential = await n8n.createCredential(stored.credential);
		const workflows = new Map<string, Saved>();
		for (const event of EVENTS) {
			workflows.set(event, await activate(stored.triggers[event], credential));
		}
		const jobs = new Map<string, Awaited<ReturnType<typeof fail>>>();
		for (const [name, execution] of jobsOf(stored)) jobs.set(name, await fail(name, execution));
		return { clinic, credential, workflows, jobs };
	}

	/** From version 2 an own key covers the workflow's id, which n8n does not let a test choose. */
	const jobsOf = ({ executions }: Stored) =>
		Object.entries(executions).filter(
			([, { step }]) => step.version === 1 || !step.parameters.options?.['idempotencyKey'],
		);

	beforeAll(async () => {
		n8n = await startOwnN8n();
		for (const stored of releases) sites.set(stored.release, await setUp(stored));
		await n8n.server.stop();
		for (const step of whileStopped) await step();
		await n8n.server.start();
	}, 600_000);

	afterAll(async () => {
		await n8n?.server.kill();
		await Promise.all(clinics.map((clinic) => clinic.close()));
	});

	describe.each(releases)('from $release', (stored) => {
		const site = () => sites.get(stored.release);

		it('the credential works, though its token has expired', async () => {
			const request = node(
				'httpRequest',
				{
					url: `${site().clinic.url}/v1/token`,
					authentication: 'predefinedCredentialType',
					nodeCredentialType: 'practicePlatformOAuth2Api',
				},
				{ typeVersion: 4.2, credentials: { practicePlatformOAuth2Api: site().credential } },
			);
			const run = await n8n.run(fromRows([{}], request));

			expect(run.succeeded().json('httpRequest')).toMatchObject([{ scopes: expect.anything() }]);
		});

		it.each(jobsOf(stored))('"Retry execution" of %s writes each row once', async (name) => {
			const { id, expectEachRowOnce } = site().jobs.get(name);

			expect((await n8n.retry(id)).succeeded().json(STEP)).toHaveLength(ROWS.length);
			expectEachRowOnce();
		});

		describe('an active trigger', () => {
			async function untilEachHasEmitted(when: string) {
				for (const [event, workflow] of site().workflows) {
					await untilEmitted(n8n, workflow, idOf(event, when));
				}
			}

			beforeAll(async () => {
				await untilEachHasEmitted('missed');
				// The poll that finds one more event is a chance to repeat the others.
				happen(site().clinic, 'later');
				await untilEachHasEmitted('later');
			});

			it.each(EVENTS)(
				"misses and repeats no %s, and keeps the release's event_id",
				async (event) => {
					const items = [...stored.triggers[event].next, { id: idOf(event, 'later') }];

					expect(await emitted(n8n, site().workflows.get(event))).toMatchObject(
						items.map((item) => ({ ...CASES[event].item, ...item, event })),
					);
				},
			);
		});
	});
});
