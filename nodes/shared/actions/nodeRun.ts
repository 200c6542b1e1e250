import type { IDataObject, IHttpRequestOptions, INode, INodeExecutionData } from 'n8n-workflow';

import { readAccount } from '../api/account';
import { ApiClient } from '../api/client';
import { Failure } from '../api/failure';
import { httpOf } from '../api/http';
import { Job } from '../api/job';
import { actionRetryPolicy } from '../api/retry';
import { pause } from '../api/waiting';
import { hostCoordination } from '../coordination';
import { resolveNames } from '../fields/byName';
import type { Field } from '../fields/field';
import { wasNeverSet } from '../fields/migrations';
import { readFields, visibleFields } from '../fields/readFields';
import type { Call } from '../jobs/call';
import type { InputItem, RunContext } from '../jobs/inputItem';
import { keyedRow } from '../jobs/once/keyedRow';
import type { WriteLedger } from '../jobs/once/ledger';
import { checkEngineCanWrite, freshWrite, openLedger } from '../jobs/once/ledger';
import { isToolType } from '../jobs/once/n8nInternals';
import { inspectFiles } from '../jobs/uploads';
import { idNames } from '../model/endpoint';
import { recordOf, stringOf } from '../model/json';
import { concealError } from '../testRuns/contacts';
import { TestRunClient } from '../testRuns/unstored';
import { testRunOf } from '../testRuns/verdict';
import { checkChangesSomething } from './checks';
import { withoutFileLinks } from './fileLinks';
import type { Operation } from './operation';
import { checkHasNoStandIn, NodeInTestRun } from './testRun';

function proxyAt(address: string): IHttpRequestOptions['proxy'] {
	if (!URL.canParse(address)) {
		throw new Failure("'Proxy' is not a web address", "Correct it under the node's Settings.");
	}
	const { protocol, hostname, port, username, password } = new URL(address);
	return {
		protocol: protocol.slice(0, -1),
		host: hostname,
		port: Number(port) || (protocol === 'https:' ? 443 : 80),
		...(username && { auth: { username, password } }),
	};
}

function jobOf(context: RunContext): Job {
	const source = `${context.getWorkflow().id} ${context.getNode().name}`;
	const items = context.getExecuteData().data.main?.[0]?.length ?? 1;
	const isLaterPass = context.getWorkflowDataProxy(0).$thisRunIndex > 0;
	return new Job(source, items, isLaterPass || context.getMode() === 'integrated');
}

/** Turns the input items of one node run into calls. */
export class NodeRun {
	readonly node: INode;
	readonly isWrite: boolean;

	private readonly fields: Field[];
	readonly ledger: WriteLedger;
	private readonly clients = new Map<string, ApiClient>();
	private inTestRun?: NodeInTestRun;

	constructor(
		readonly context: RunContext,
		readonly operation: Operation,
	) {
		this.node = context.getNode();

		this.isWrite = operation.endpoint.method !== 'GET';
		this.fields = visibleFields(this.node, operation.fields).filter(
			(field) => field.type !== 'notice' && !wasNeverSet(this.node, field),
		);
		this.ledger = openLedger(context);
	}

	/** Everything that can be checked before the operation runs is checked here. */
	async prepare(given: InputItem): Promise<Call> {
		const { context, operation, fields } = this;
		const { endpoint } = operation;
		const testRun = await testRunOf(context);
		const inTestRun =
			testRun && (this.inTestRun ??= new NodeInTestRun(testRun, context, operation));
		const item = inTestRun
			? await inTestRun.reveal(given, fields, await this.clientFor(given))
			: given;
		const reading = readFields(fields, ({ name }) => item.parameter(name));
		if (reading.names.length > 0) await resolveNames(await this.clientFor(item), reading);
		const { values, settings } = reading;
		const ids = Object.fromEntries(idNames(endpoint).map((name) => [name, values[name] as string]));
		Object.assign(values, settings.extraFields, settings.extraQuery);
		if (!inTestRun) checkHasNoStandIn([values, settings]);
		else if (this.isWrite) settings.dryRun = true;
		if (this.isWrite && !settings.dryRun) checkEngineCanWrite(context);

		const fileBytes = await inspectFiles(context, item, values);
		const api = await this.clientFor(item);
		const key = stringOf(settings.idempotencyKey);
		const readRow = async (): Promise<unknown> => await keyedRow(context, item, fields, values);
		const client = api.account.clientKey;
		const usersKey = key === undefined ? undefined : { key, client, readRow };
		const intent = { endpoint, ids, values: [values, fileBytes], usersKey };
		// An import opens one write for a whole sheet, whose rows may be thousands of items.
		const isKept = this.isWrite && !settings.dryRun && !operation.runAll;
		const write = isKept ? await this.ledger.open(item.index, intent) : freshWrite(intent);

		checkChangesSomething(operation, values);
		operation.check?.(values, settings, write.mayBeStored);
		const { ledger } = this;
		const call = { context, operation, item, api, ledger, write, ids, values, settings, fileBytes };
		if (this.isWrite) inTestRun?.noteWrite(call);
		return call;
	}

	/** All that the node outputs or throws leaves through here. */
	async deliver(running: Promise<INodeExecutionData[]>): Promise<INodeExecutionData[]> {
		const items = await running.catch((error: Error) => {
			throw this.inTestRun ? concealError(error) : error;
		});
		const shown = (await this.inTestRun?.output(items)) ?? items;
		return isToolType(this.node.type) ? withoutFileLinks(this.operation.endpoint, shown) : shown;
	}

	/** Applies the Batching setting, which n8n itself applies only in its routing engine. */
	async pauseBetweenBatches(item: InputItem): Promise<void> {
		const { batchSize, batchInterval } = recordOf(
			recordOf(this.requestOptions(item).batching).batch,
		);
		if (item.index > 0 && Number(batchInterval) > 0 && Number(batchSize) >= 0) {
			if (item.index % (Number(batchSize) || 1) !== 0) return;
			await pause(Number(batchInterval), this.context.getExecutionCancelSignal());
		}
	}

	/** The settings that n8n adds to every declarative node. */
	private requestOptions(item: InputItem): IDataObject {
		return recordOf(item.parameter('requestOptions'));
	}

	private async clientFor(item: InputItem): Promise<ApiClient> {
		const account = readAccount(await item.credentials());
		const known = this.clients.get(account.fingerprint);
		if (known) return known;

		const { timeout, proxy, allowUnauthorizedCerts } = this.requestOptions(item);
		const network = {
			proxy: stringOf(proxy) ? proxyAt(proxy as string) : undefined,
			skipSslCertificateValidation: allowUnauthorizedCerts === true,
		};
		const signal = this.context.getExecutionCancelSignal();
		const http = httpOf(this.context, network);
		const policy = actionRetryPolicy(signal, Number(timeout) || undefined, jobOf(this.context));
		const parts = [http, account, policy, hostCoordination()] as const;
		const client = this.inTestRun
			? new TestRunClient(this.inTestRun.testRun, ...parts)
			: new ApiClient(...parts);
		this.clients.set(account.fingerprint, client);
		return client;
	}
}
