import type { IConnections, INode, IPinData, IWorkflowSettings } from 'n8n-workflow';

import { fetchAndClose } from '../loopback';
import { PACKAGE_NAME } from './package';

export interface Workflow {
	name: string;
	nodes: INode[];
	connections: IConnections;
	settings?: IWorkflowSettings;
	pinData?: IPinData;
}

export interface Saved {
	id: string;
	name: string;
}

export type SavedWorkflow = Workflow & Saved & { versionId: string };

/** The only user of a throwaway n8n that listens on loopback and holds invented data. */
export const OWNER = { email: 'owner@example.com', password: 'Sandbox-clinic-1' };

export const CREDENTIAL_TYPE = 'practicePlatformOAuth2Api';

export function isOurs(node: Pick<INode, 'type'>): boolean {
	return node.type.startsWith(`${PACKAGE_NAME}.`);
}

/** Signs in, or creates the owner if this n8n is new. Returns the session's cookie. */
export async function signIn(url: string): Promise<string> {
	const visitor = new Editor(url, '');
	const { email, password } = OWNER;
	const response = await visitor
		.send('POST', '/login', { emailOrLdapLoginId: email, password })
		.catch(() =>
			visitor.send('POST', '/owner/setup', { ...OWNER, firstName: 'Sam', lastName: 'Owner' }),
		);
	return response.headers
		.getSetCookie()
		.map((cookie) => cookie.split(';')[0])
		.join('; ');
}

/** A client for the routes that n8n's own editor calls. */
export class Editor {
	constructor(
		readonly url: string,
		readonly cookie: string,
	) {}

	async send(method: string, path: string, body?: object): Promise<Response> {
		const response = await fetchAndClose(`${this.url}/rest${path}`, {
			method,
			headers: { cookie: this.cookie, 'content-type': 'application/json' },
			body: body && JSON.stringify(body),
		});
		if (response.ok) return response;
		throw new Error(
			`n8n answered ${response.status} to ${method} ${path}: ${await response.text()}`,
		);
	}

	async rest<T>(method: string, path: string, body?: object): Promise<T> {
		const response = await this.send(method, path, body);
		return ((await response.json()) as { data: T }).data;
	}

	async createCredential(data: object, type = CREDENTIAL_TYPE, name = type): Promise<Saved> {
		const saved = await this.rest<Saved>('POST', '/credentials', { name, type, data });
		return { id: saved.id, name };
	}

	async updateCredential({ id, name }: Saved, data: object, type = CREDENTIAL_TYPE): Promise<void> {
		await this.rest('PATCH', `/credentials/${id}`, { name, type, data });
	}

	async createWorkflow(workflow: Workflow): Promise<SavedWorkflow> {
		const settings = { executionOrder: 'v1', ...workflow.settings };
		return await this.rest('POST', '/workflows', { ...workflow, settings, active: false });
	}
}
