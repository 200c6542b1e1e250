// Records what the checkout in NODES_FROM stores. The maintainers' page on testing has the command.
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';

import type { IDataObject, IHttpRequestOptions, INodeParameters } from 'n8n-workflow';

import { CASES } from '../shared/triggers/cases';
import { TriggerHost } from '../shared/triggers/host';
import { newestVersionOf, nodeTypes, SOURCE } from '../support/nodeTypes';
import { UNPACED } from '../support/steps';
import { useClinic } from '../support/useClinic';
import type { Step } from '../support/workflows';
import { editorContext } from '../support/workflows';
import { clinicOf, EVENTS, idOf, minute, PAST } from './activeTriggers';
import { FAILED_JOBS, JOBS_CLINIC, ROWS, WRITES } from './failedJobs';
import { keptBy, SAVED_NODES } from './savedNodes';
import type { Stored, StoredNode } from './stored';
import { fileOf, RELEASES } from './stored';

const release = basename(SOURCE);
const stored: Stored = {
	credential: {
		baseUrl: `http://127.0.0.1:${25_680 + RELEASES.indexOf(release)}/v1`,
		clientId: `client-${release}`,
		clientSecret: 'invented-secret',
		...UNPACED,
	},
	nodes: {},
	executions: {},
	triggers: {},
};

function saved({ node, parameters }: Step): StoredNode {
	const entered = {
		node,
		version: newestVersionOf(node),
		parameters: parameters as INodeParameters,
	};
	return {
		...entered,
		parameters: keptBy(nodeTypes.getByNameAndVersion(node).description, entered),
	};
}

it('saves nodes', () => {
	for (const [name, { entered }] of Object.entries(SAVED_NODES)) {
		const step = entered(newestVersionOf('practiceScheduling'));
		if (step) stored.nodes[name] = saved(step);
	}
	expect(stored.nodes).not.toEqual({});
});

it.each(Object.entries(FAILED_JOBS))('fails at %s', async (name, job) => {
	const { clinic, run, sent } = await useClinic(JOBS_CLINIC);
	clinic.faults.add({ kind: 'errorAfter', ...WRITES, skip: job.confirmed });
	clinic.faults.add({ kind: 'gatewayHtml', ...WRITES, skip: job.confirmed, times: 7 });
	const step = saved(job.step);
	const failed = await run(step, { rows: ROWS });

	expect(failed.error.description).toContain('unconfirmed');
	stored.executions[name] = {
		step,
		context: failed.run.data.executionData.contextData['node:Node'],
		writes: sent('POST')
			.slice(0, job.confirmed + 1)
			.map(({ path, headers, body }) => ({
				path: path.replace('/v1', ''),
				key: String(headers['idempotency-key']),
				body: body as object,
			})),
	};
});

it('keeps a token in the credential', async () => {
	await useClinic(clinicOf(stored.credential));
	const { PracticePlatformOAuth2Api } = jest.requireActual(
		`${SOURCE}/credentials/PracticePlatformOAuth2Api.credentials`,
	);
	const { helpers } = editorContext(stored.credential, FAILED_JOBS.tasks.step);
	const httpRequest = (request: IHttpRequestOptions) => helpers.httpRequest(request);
	const { preAuthentication } = new PracticePlatformOAuth2Api();
	const token = await preAuthentication.call({ helpers: { httpRequest } }, stored.credential);

	expect(token).toHaveProperty('accessToken');
	Object.assign(stored.credential, token);
});

it('runs triggers', async () => {
	// This starts the virtual clock, whose end also undoes the line after it.
	await useClinic({ empty: true });
	let now = minute(0);
	Date.now = () => now;
	const { clinic } = await useClinic(clinicOf(stored.credential));
	const triggers = EVENTS.map((event) => {
		const { node, parameters } = CASES[event];
		const step = saved({ node, parameters: { event, ...parameters } });
		const host = new TriggerHost(stored.credential, { event, ...step.parameters } as IDataObject);
		return { event, step, host };
	});
	async function live(from: number, to: number, act: (host: TriggerHost) => Promise<unknown>) {
		for (let count = from; count <= to; count++) {
			now = minute(count);
			PAST.get(count)?.(clinic);
			for (const { host } of triggers) await act(host);
		}
	}

	await live(0, 0, async () => {});
	await live(1, 1, (host) => host.activate());
	await live(2, 19, (host) => host.poll());
	const states = triggers.map(({ host }) => host.saved);
	await live(20, 20, (host) => host.restart());
	await live(21, 40, (host) => host.poll());

	for (const [index, { event, step, host }] of triggers.entries()) {
		expect(host.ids).toEqual([idOf(event, 'emitted'), idOf(event, 'missed')]);
		const next = host.items
			.slice(1)
			.map(({ id, event_id }) => ({ id: `${id}`, event_id: `${event_id}` }));
		stored.triggers[event] = { step, staticData: states[index], next };
	}
});

afterAll(() => writeFileSync(fileOf(release), `${JSON.stringify(stored)}\n`, { flag: 'wx' }));
