import { randomUUID } from 'node:crypto';

import type { IDataObject, IHttpRequestOptions, INodeType, IPollFunctions } from 'n8n-workflow';
import { NodeHelpers } from 'n8n-workflow';

import { Act } from '../../../sandbox/clinic/act';
import { apiHandler } from '../../../sandbox/clinic/http/api';
import { Auth } from '../../../sandbox/clinic/http/auth';
import { Idempotency } from '../../../sandbox/clinic/http/idempotency';
import { errorReply, parseBody, parseQuery } from '../../../sandbox/clinic/http/messages';
import type { ListOrder } from '../../../sandbox/clinic/options';
import { withDefaults } from '../../../sandbox/clinic/options';
import { Practice } from '../../../sandbox/clinic/practice/practice';
import { SCOPES } from '../../../sandbox/clinic/routes';
import { seedDirectory } from '../../../sandbox/clinic/seed/directory';
import { londonDate, MINUTE } from '../../../sandbox/clinic/time';
import type { Timeline } from './timeline';

const REPLY_MS = 150;

/** The sandbox's API, called in process, and the part of n8n that polls. */
export class Site {
	readonly practice: Practice;
	readonly act: Act;
	readonly credentials: { baseUrl: string; clientId: string; clientSecret: string };
	readonly requests: Array<{ at: number; path: string; status: number }> = [];
	readonly errors: string[] = [];
	emptyExecutions = 0;
	private readonly handle: ReturnType<typeof apiHandler>;

	constructor(
		private readonly timeline: Timeline,
		listOrder: ListOrder,
	) {
		const settings = withDefaults({ quirks: { listOrder } });
		const practice = (this.practice = new Practice(settings));
		const auth = new Auth(practice.now, settings.tokenLifetimeS);
		const { id, secret } = auth.addClient(SCOPES);
		this.act = new Act(practice);
		this.credentials = { baseUrl: 'http://127.0.0.1', clientId: id, clientSecret: secret };
		this.handle = apiHandler(practice, auth, new Idempotency(practice.now, settings.quirks));
		seedDirectory(practice, londonDate(practice.now()));
	}

	/** Switches a trigger on at `from`, and polls it each minute until `to`. */
	run(
		type: INodeType,
		given: IDataObject,
		[from, to]: [number, number],
		emit: (item: IDataObject) => void,
	) {
		const context = this.contextFor(type, given);
		const poll = async () => {
			const items = (await type.poll.call(context))?.[0];
			if (items?.length === 0) this.emptyExecutions++;
			items?.forEach(({ json }) => emit(json));
		};
		for (let at = from; at <= to; at += MINUTE) {
			this.timeline.at(at, () => void poll().catch((error) => this.errors.push(error.stack)));
		}
	}

	private contextFor({ description }: INodeType, given: IDataObject) {
		const node = { id: 'trigger', name: 'Trigger', typeVersion: 1, type: description.name };
		const { properties } = description;
		const parameters = NodeHelpers.getNodeParameters(
			properties,
			given as never,
			true,
			false,
			node,
			description,
		);
		const [workflow, staticData] = [{ id: randomUUID() }, { __dataChanged: false }];
		return {
			getMode: () => 'trigger',
			getActivationMode: () => 'activate',
			getWorkflow: () => workflow,
			getNode: () => ({ ...node, parameters }),
			getNodeParameter: (name: string, fallback: unknown) => parameters[name] ?? fallback,
			getCredentials: async () => this.credentials,
			getWorkflowStaticData: () => staticData,
			logger: { warn: () => {}, error: (text: string) => this.errors.push(text) },
			helpers: { httpRequest: (options: IHttpRequestOptions) => this.answer(options) },
		} as unknown as IPollFunctions;
	}

	private async answer({ method = 'GET', url, headers: given, body: sent }: IHttpRequestOptions) {
		const { pathname: path, search } = new URL(url);
		const headers = Object.fromEntries(
			Object.entries(given).map(([name, value]) => [name.toLowerCase(), String(value)]),
		);
		const raw = Buffer.from(String(sent ?? ''));
		const query = parseQuery(search);
		const request = { method, path, query, headers, raw, body: parseBody(headers, raw) };
		const at = this.timeline.now;
		const { status, ...reply } = await Promise.resolve(this.handle(request)).catch(errorReply);
		if (path.startsWith('/v1')) this.requests.push({ at, path, status });

		await this.timeline.wait(REPLY_MS);
		return {
			statusCode: status,
			headers: { ...reply.headers, date: new Date(at).toUTCString() },
			body: Buffer.from(reply.body as string),
		};
	}
}
