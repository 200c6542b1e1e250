import { readFileSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { INode, INodeExecutionData, INodeListSearchResult } from 'n8n-workflow';

import type { Saved, SavedWorkflow, Workflow } from '../../../sandbox/n8n/editor';
import { CREDENTIAL_TYPE, Editor } from '../../../sandbox/n8n/editor';
import { RELEASE } from '../../../sandbox/n8n/release';
import { until } from '../../../sandbox/until';
import type { ExecutionSummary } from './execution';
import { Execution, hasEnded } from './execution';
import { node } from './workflows';

/** All that another process needs to use a running n8n. */
interface Handle {
	url: string;
	cookie: string;
	logFile: string;
	folder: string;
	filesFolder: string;
	pid?: number;
}

export const isN8n2 = RELEASE.version.startsWith('2.');

/** What a test does to a running n8n. */
export class N8n extends Editor {
	/** These cannot change, so a test that watches a workflow fetches each only once. */
	private readonly succeeded = new Map<string, Execution>();

	constructor(readonly handle: Handle) {
		super(handle.url, handle.cookie);
	}

	get pid() {
		return this.handle.pid;
	}

	log() {
		return readFileSync(this.handle.logFile, 'utf8');
	}

	/** Saves the values and presses the credential's test button, as the editor does. */
	async testCredential(data: object) {
		const credentials = { ...(await this.createCredential(data)), type: CREDENTIAL_TYPE, data };
		return this.rest<{ status: 'OK' | 'Error'; message: string }>('POST', '/credentials/test', {
			credentials,
		});
	}

	/** Presses "Execute workflow", saving it first if it is new. Returns the execution's id. */
	async start(workflow: Workflow | SavedWorkflow, trigger = workflow.nodes[0].name) {
		const saved = 'versionId' in workflow ? workflow : await this.createWorkflow(workflow);
		const { executionId } = await this.rest<{ executionId: string }>(
			'POST',
			`/workflows/${saved.id}/run`,
			{ workflowData: saved, triggerToStartFrom: { name: trigger } },
		);
		return executionId;
	}

	async run(workflow: Workflow | SavedWorkflow, trigger?: string) {
		return this.finished(await this.start(workflow, trigger));
	}

	workflow(id: string) {
		return this.rest<SavedWorkflow & { staticData: unknown }>('GET', `/workflows/${id}`);
	}

	/** Saves the workflow if it is new, and returns once its triggers are live. */
	async activate(workflow: Workflow | SavedWorkflow) {
		const saved = 'versionId' in workflow ? workflow : await this.createWorkflow(workflow);
		await this.rest('POST', `/workflows/${saved.id}/activate`, { versionId: saved.versionId });
		const publication = await this.publication(saved);
		if (publication && publication.status !== 'published') {
			throw new Error(`The workflow was not activated: ${JSON.stringify(publication)}`);
		}
		return saved;
	}

	async deactivate(workflow: Saved) {
		await this.rest('POST', `/workflows/${workflow.id}/deactivate`, {});
		await this.publication(workflow);
	}

	/** n8n 2 starts and stops triggers after it has answered. */
	private async publication({ id }: Saved) {
		if (!isN8n2) return undefined;
		const read = () => this.rest<{ status: string }>('GET', `/workflows/${id}/publication-status`);
		await until(
			'the workflow to be published',
			async () => (await read()).status !== 'in_progress',
		);
		// That answer may have read the triggers just before the work ended, and found none.
		return until('its triggers', async () => {
			const state = await read();
			return state.status !== 'in_progress' && state;
		});
	}

	/** Those of a workflow's latest 100 executions that have ended, oldest first. */
	async executions({ id }: Saved) {
		const filter = encodeURIComponent(JSON.stringify({ workflowId: id }));
		const { results } = await this.rest<{ results: ExecutionSummary[] }>(
			'GET',
			`/executions?filter=${filter}&limit=100`,
		);
		const ids = results.filter(hasEnded).map((summary) => Number(summary.id));
		return Promise.all(ids.sort((a, b) => a - b).map((each) => this.finished(String(each))));
	}

	async execution(id: string) {
		return new Execution(await this.rest('GET', `/executions/${id}`));
	}

	finished(id: string, timeoutMs = 280_000) {
		const look = async () => {
			const execution = this.succeeded.get(id) ?? (await this.execution(id));
			if (!execution.isComplete) return false;
			if (execution.status === 'success') this.succeeded.set(id, execution);
			return execution;
		};
		return until(`execution ${id} to end`, look, timeoutMs);
	}

	/** Presses "Retry execution", and returns the new execution once it has ended. */
	async retry(id: string) {
		const retried = await this.rest<{ id: string }>('POST', `/executions/${id}/retry`, {});
		return this.finished(retried.id);
	}

	async stopExecution(id: string) {
		await this.rest('POST', `/executions/${id}/stop`, {});
		return this.finished(id);
	}

	/** Opens a picker of a node, whose parameters stand for what the form holds so far. */
	pick(
		from: INode,
		methodName: string,
		search: { filter?: string; paginationToken?: string } = {},
	) {
		const open = () =>
			this.rest<INodeListSearchResult>(
				'POST',
				'/dynamic-node-parameters/resource-locator-results',
				{
					nodeTypeAndVersion: { name: from.type, version: from.typeVersion },
					currentNodeParameters: from.parameters,
					credentials: from.credentials,
					path: 'parameters',
					methodName,
					...search,
				},
			);
		// A picker gives up within 5 s, and another file's work can hold the shared n8n up for longer.
		return open().catch((error) =>
			/did not answer within/.test(error.message) ? open() : Promise.reject(error),
		);
	}

	/** A node, named `readWriteFile`, that gives an item for each file, in the binary field `data`. */
	async filesNode(files: Record<string, Buffer | string>) {
		const folder = await mkdtemp(join(this.handle.filesFolder, 'files-'));
		for (const [name, content] of Object.entries(files)) {
			await writeFile(join(folder, name), content);
		}
		return node('readWriteFile', { fileSelector: join(folder, '*') });
	}

	/** The bytes of an output item's file. */
	async download(item: INodeExecutionData, field = 'data') {
		const file = item.binary?.[field];
		if (!file) throw new Error(`The item has no binary field "${field}"`);
		if (!file.id) return Buffer.from(file.data, 'base64');
		const query = new URLSearchParams({ id: file.id, action: 'download' });
		const response = await this.send('GET', `/binary-data?${query}`);
		return Buffer.from(await response.arrayBuffer());
	}
}
