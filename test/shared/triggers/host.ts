import { randomUUID } from 'node:crypto';
import { request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';

import { PollContext } from 'n8n-core';
import type {
	ICredentialDataDecryptedObject,
	IDataObject,
	IHttpRequestOptions,
	IN8nHttpFullResponse,
	INodeExecutionData,
	WorkflowActivateMode,
} from 'n8n-workflow';
import { Workflow } from 'n8n-workflow';

import { forgetReaders } from '../../../nodes/shared/triggers/feeds/readers';
import { additionalDataFor } from '../../support/n8nHost';
import { nodeTypes, packageNodes } from '../../support/nodeTypes';
import { nodeFor } from '../../support/workflows';

/**
 * How n8n keeps a trigger's state.
 * - `default`: in memory between polls; saved at activation and when a poll emits.
 * - `scheduler`: saved as by default, but loaded anew for each poll; no poll at a restart.
 * - `durable`: as `scheduler`, but saved after every poll except an empty one at activation.
 */
export const MODES = ['default', 'scheduler', 'durable'] as const;
export type Mode = (typeof MODES)[number];

export type Intercept = (
	request: IHttpRequestOptions,
	send: (request: IHttpRequestOptions) => Promise<IN8nHttpFullResponse>,
) => Promise<IN8nHttpFullResponse>;

/** Lets a test change each list that the clinic sends. */
export function changingLists(change: (list: { data: IDataObject[] }) => object): Intercept {
	return async (request, send) => {
		const reply = await send(request);
		const text = String(reply.body);
		if (!text.startsWith('{"object":"list"')) return reply;
		const list = JSON.parse(text);
		return { ...reply, body: Buffer.from(JSON.stringify({ ...list, ...change(list) })) };
	};
}

function plainRequest({ url, method, headers, body, abortSignal }: IHttpRequestOptions) {
	const options = { method, headers: headers as never, signal: abortSignal as AbortSignal };
	return new Promise<IN8nHttpFullResponse>((resolve, reject) => {
		httpRequest(url, options, (reply) => {
			const { statusCode, headers } = reply;
			buffer(reply).then((body) => resolve({ statusCode, headers, body }), reject);
		})
			.on('error', reject)
			.end(body && String(body));
	});
}

const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value));

const eventsOf = ({ description }: (typeof packageNodes)[number]) =>
	(description.properties.find(({ name }) => name === 'event')?.options ?? []).map(
		(option) => (option as { value: string }).value,
	);

export const EVENTS = packageNodes.flatMap(eventsOf);

/** The part of n8n's server that runs one trigger, around n8n-core's own `PollContext`. */
export class TriggerHost {
	/** The items of each execution that the trigger started. */
	readonly executions: IDataObject[][] = [];
	/** What later polls threw, which n8n gives to the error workflow. */
	readonly errors: Array<Error & { description?: string }> = [];
	/** The node's state in n8n's database. */
	saved: IDataObject = {};
	/** n8n ignores the next poll's result, as when a lease has run out. */
	dropsNextResult = false;
	pollTimes: IDataObject[] = [{ mode: 'everyMinute' }];
	/** The scheduler's limit on a poll. */
	pollBudgetMs = 36_000;
	/** n8n files static data under the node's name, and a durable cursor under its id. */
	private nodeName = 'Trigger';
	/** The rest of the workflow's static data. */
	private savedElsewhere: IDataObject = {};
	/** Stands between the node and the network. */
	intercept?: Intercept;
	workflowId: string = randomUUID();
	// A process's memory of a trigger goes by the node's id too, so a new id is a new process.
	private nodeId = randomUUID();
	private live?: PollContext;
	/** n8n's own HTTP helper takes most of a test's time, so only the tests of faults go through it. */
	static usesHttpHelper = false;

	constructor(
		public credentials: ICredentialDataDecryptedObject,
		public parameters: IDataObject,
		readonly mode: Mode = 'default',
	) {}

	get items() {
		return this.executions.flat();
	}

	get ids() {
		return this.items.map(({ id }) => id);
	}

	get emptyExecutions() {
		return this.executions.filter((items) => items.length === 0).length;
	}

	/** Rejects with what the editor would show. */
	async activate(activation: WorkflowActivateMode = 'activate') {
		const context = (this.live = this.context(activation));
		await this.run(context, true).catch((error) => {
			// n8n 2 saves static data even after a failed attempt.
			if (this.mode !== 'durable') this.save(context);
			throw error;
		});
		return this;
	}

	/** Publishes an edit of an active workflow. */
	async publish(changes: IDataObject = {}) {
		this.parameters = { ...this.parameters, ...changes };
		await this.activate('update').catch((error) => {
			if (this.mode === 'default') throw error;
			// n8n 1 switches the workflow off at once. n8n 2, which has the other modes, tries again.
			return this.activate('update');
		});
	}

	async rename(name: string) {
		this.renameWhileOff(name);
		await this.publish();
	}

	renameWhileOff(name: string) {
		const { staticData } = this;
		this.nodeName = name;
		if (this.mode !== 'durable') this.staticData = staticData;
	}

	/** The whole workflow's, as n8n's database holds it. */
	get staticData(): IDataObject {
		return copy({ ...this.savedElsewhere, [`node:${this.nodeName}`]: this.saved });
	}

	set staticData({ [`node:${this.nodeName}`]: saved = {}, ...rest }: IDataObject) {
		Object.assign(this, copy({ saved, savedElsewhere: rest }));
	}

	/** `kill -9` and a new start. Rejects where n8n would give up on the trigger. */
	async restart({ losesFeeds = true } = {}) {
		this.restartWhileOff({ losesFeeds });
		if (this.mode === 'default') await this.activate('init');
	}

	restartWhileOff({ losesFeeds = true } = {}) {
		const [before, after] = [this.nodeId, (this.nodeId = randomUUID())];
		// In n8n the id stays, so what was saved must still name the node.
		this.staticData = JSON.parse(JSON.stringify(this.staticData).replaceAll(before, after));
		if (losesFeeds) forgetReaders(Infinity);
	}

	/** Another workflow, as n8n duplicates or imports one: with the same node and its state. */
	copy() {
		const other = new TriggerHost(this.credentials, this.parameters, this.mode);
		return Object.assign(other, { staticData: this.staticData, nodeId: this.nodeId });
	}

	/** One scheduled poll. Returns what it emitted. */
	async poll() {
		const context = this.mode === 'default' && this.live ? this.live : this.context('update', true);
		try {
			return await this.run(context, false);
		} catch (error) {
			this.errors.push(error as Error);
			return [];
		}
	}

	async fetchTestEvent() {
		const context = this.context('manual');
		const result = await this.call(context);
		return { items: result?.[0].map(({ json }) => json), state: this.stateOf(context) };
	}

	private context(activation: WorkflowActivateMode, isScheduled = false) {
		const type = packageNodes.find((each) => eventsOf(each).includes(`${this.parameters.event}`));
		const step = { node: `${type?.description.name}`, parameters: this.parameters };
		const node = { ...nodeFor(step), id: this.nodeId, name: this.nodeName };
		const workflow = new Workflow({
			id: this.workflowId,
			nodes: [node],
			connections: {},
			nodeTypes,
			active: true,
			staticData: this.staticData,
		});
		// n8n's loader adds this parameter to each polling node.
		node.parameters.pollTimes = { item: this.pollTimes };
		const cursor = copy(this.saved);
		const context = new PollContext(
			workflow,
			node,
			additionalDataFor(() => this.credentials),
			activation === 'manual' ? 'manual' : 'trigger',
			activation,
			undefined,
			undefined,
			undefined,
			undefined,
			this.mode === 'durable' ? () => cursor : undefined,
			isScheduled ? () => this.pollBudgetMs : undefined,
		);
		const send = TriggerHost.usesHttpHelper ? context.helpers.httpRequest : plainRequest;
		context.helpers.httpRequest = (request) => this.intercept?.(request, send) ?? send(request);
		return context;
	}

	private async call(context: PollContext): Promise<INodeExecutionData[][] | null | undefined> {
		return nodeTypes.getByNameAndVersion(context.getNode().type).poll?.call(context);
	}

	private stateOf(context: PollContext) {
		return copy(context.getWorkflowStaticData('node'));
	}

	private save(context: PollContext) {
		if (this.mode === 'durable') this.saved = this.stateOf(context);
		else this.staticData = context.workflow.staticData;
	}

	private async run(context: PollContext, isActivation: boolean) {
		const before = JSON.stringify(this.stateOf(context));
		const result = await this.call(context);
		if (this.dropsNextResult) {
			this.dropsNextResult = false;
			return [];
		}
		const savesQuietly = (this.mode === 'durable') !== isActivation;
		const state = JSON.stringify(this.stateOf(context));
		// A poll that changed nothing is not written, so it cannot undo an overlapping one.
		if (state !== before && (result || savesQuietly)) this.save(context);
		const items = result?.[0].map(({ json }) => json);
		if (items) this.executions.push(items);
		return items ?? [];
	}
}
