import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { INode } from 'n8n-workflow';

import type { Editor, Saved, Workflow } from './editor';
import { CREDENTIAL_TYPE, isOurs } from './editor';

export interface Credentials {
	clinic: Saved;
	smtp?: Saved;
	/** For a form that only staff may use. */
	httpBasicAuth?: Saved;
	openAiApi?: Saved;
}

export async function readTemplates(folder = 'templates'): Promise<Workflow[]> {
	const names = await readdir(folder);
	const templates: Workflow[] = [];
	for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
		const path = join(folder, name);
		try {
			templates.push(JSON.parse(await readFile(path, 'utf8')) as Workflow);
		} catch (cause) {
			throw new Error(`${path} could not be read: ${String(cause)}`, { cause });
		}
	}
	return templates;
}

/** The workflow as a user has it after choosing a credential in each node that needs one. */
export function withCredentials(workflow: Workflow, credentials: Credentials): Workflow {
	const { clinic, smtp, httpBasicAuth, openAiApi } = credentials;
	const attach = (node: INode): INode => {
		if (isOurs(node)) return { ...node, credentials: { [CREDENTIAL_TYPE]: clinic } };
		const { authentication, incomingAuthentication } = node.parameters;
		if (httpBasicAuth && (authentication ?? incomingAuthentication) === 'basicAuth') {
			return { ...node, credentials: { httpBasicAuth } };
		}
		if (openAiApi && node.type.endsWith('.lmChatOpenAi')) {
			return { ...node, credentials: { openAiApi } };
		}
		return smtp && node.type === 'n8n-nodes-base.emailSend'
			? { ...node, credentials: { smtp } }
			: node;
	};
	const { name, nodes, connections, settings, pinData } = workflow;
	return { name, nodes: nodes.map(attach), connections, settings, pinData };
}

/** A credential left by an earlier start is updated, because the ports may have changed. */
export async function ensureCredential(
	editor: Editor,
	name: string,
	type: string,
	data: object,
): Promise<Saved> {
	const earlier = await findByName(editor, '/credentials', name);
	if (!earlier) return await editor.createCredential(data, type, name);
	await editor.updateCredential(earlier, data, type);
	return earlier;
}

/** A workflow left by an earlier start is kept as it is, because the user may have edited it. */
export async function ensureWorkflow(editor: Editor, workflow: Workflow): Promise<Saved> {
	const earlier = await findByName(editor, '/workflows', workflow.name);
	return earlier ?? (await editor.createWorkflow(workflow));
}

export async function findByName(
	editor: Editor,
	path: string,
	name: string,
): Promise<Saved | undefined> {
	const found = (await editor.rest<Saved[]>('GET', path)).find((saved) => saved.name === name);
	return found && { id: found.id, name };
}
