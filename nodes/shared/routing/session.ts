import { randomUUID } from 'node:crypto';
import type { IDataObject, IHttpRequestOptions, INode } from 'n8n-workflow';

import { readAccount } from '../api/account';
import { ApiClient } from '../api/client';
import { digest } from '../api/digest';
import type { HttpRequest } from '../api/http';
import type { LedgerState } from '../api/idempotency';
import { WriteLedger } from '../api/idempotency';
import { recordOf, stringOf } from '../api/json';
import { actionPatience } from '../api/retry';
import { pause } from '../api/waiting';
import type { Field } from '../fields/field';
import { readFields, visibleFields } from '../fields/read';
import type { Call } from './call';
import type { Operation } from './operation';
import type { Row, RunContext } from './row';
import { inspectFiles } from './uploads';

function openLedger(context: RunContext, node: INode, { method }: Operation): WriteLedger {
	// Different tool calls can share a run index, and a retried one can get a new index.
	const isToolCall = node.type.endsWith('Tool');
	if (isToolCall || method === 'GET') return new WriteLedger({}, node.id, 0, randomUUID());

	const executionId = context.getExecutionId() || randomUUID();
	const seed = digest(context.getInstanceId(), context.getWorkflow().id, executionId);
	const state = (context.getContext('node').writes ??= {}) as LedgerState;
	const runIndex = context.getWorkflowDataProxy(0).$thisRunIndex;
	return new WriteLedger(state, node.id ?? node.name, runIndex, seed);
}

function proxyAt(address: string): IHttpRequestOptions['proxy'] {
	const { protocol, hostname, port, username, password } = new URL(address);
	return {
		protocol: protocol.slice(0, -1),
		host: hostname,
		port: Number(port) || (protocol === 'https:' ? 443 : 80),
		...(username && { auth: { username, password } }),
	};
}

/** Turns the input items of one node run into calls. */
export class Session {
	readonly node: INode;
	private readonly fields: Field[];
	private readonly ledger: WriteLedger;
	private readonly clients = new Map<string, ApiClient>();

	constructor(
		readonly context: RunContext,
		readonly operation: Operation,
		fields: Field[],
	) {
		this.node = context.getNode();
		this.fields = visibleFields(this.node, fields).filter(({ type }) => type !== 'notice');
		this.ledger = openLedger(context, this.node, operation);
	}

	/** Everything that can be checked without a request is checked here. */
	async prepare(row: Row): Promise<Call> {
		const { context, operation, ledger } = this;
		const { values, settings } = readFields(this.fields, ({ name }) => row.parameter(name));
		const path = operation.path.replace(/:(\w+)/g, (_, key: string) => {
			const id = values[key] as string;
			Reflect.deleteProperty(values, key);
			return id;
		});
		Object.assign(values, settings.extraFields, settings.extraQuery);
		operation.check?.(values, settings);

		const fileBytes = await inspectFiles(context, row, values);
		const api = await this.clientFor(row);
		return {
			context,
			operation,
			row,
			api,
			ledger,
			path,
			values,
			settings,
			fileBytes,
			written: false,
		};
	}

	/** Applies the Batching setting, which n8n itself applies only in its routing engine. */
	async pauseBetweenBatches(row: Row): Promise<void> {
		const { batchSize, batchInterval } = recordOf(
			recordOf(this.requestOptions(row).batching).batch,
		);
		if (row.index > 0 && Number(batchInterval) > 0 && Number(batchSize) >= 0) {
			if (row.index % (Number(batchSize) || 1) !== 0) return;
			await pause(Number(batchInterval), this.context.getExecutionCancelSignal());
		}
	}

	/** The settings that n8n adds to every declarative node. */
	private requestOptions(row: Row): IDataObject {
		return recordOf(row.parameter('requestOptions'));
	}

	private async clientFor(row: Row): Promise<ApiClient> {
		const account = readAccount(await row.credentials());
		const known = this.clients.get(account.fingerprint);
		if (known) return known;

		const { timeout, proxy, allowUnauthorizedCerts } = this.requestOptions(row);
		const network = {
			proxy: stringOf(proxy) ? proxyAt(proxy as string) : undefined,
			skipSslCertificateValidation: allowUnauthorizedCerts === true,
		};
		const http: HttpRequest = async (options) =>
			(await this.context.helpers.httpRequest({ ...options, ...network })) as unknown;
		const signal = this.context.getExecutionCancelSignal();
		const client = new ApiClient(
			http,
			account,
			actionPatience(signal, Number(timeout) || undefined),
		);
		this.clients.set(account.fingerprint, client);
		return client;
	}
}
