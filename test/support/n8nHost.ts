import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { ExecutionLifecycleHooks } from 'n8n-core';
import type {
	ICredentialDataDecryptedObject,
	IRunExecutionData,
	IWorkflowBase,
	IWorkflowExecuteAdditionalData,
} from 'n8n-workflow';

// n8n-core writes its instance settings on first use, and they must not land in a real ~/.n8n.
const userFolder = mkdtempSync(join(tmpdir(), 'practice-platform-test-'));
process.env.N8N_USER_FOLDER = userFolder;
process.env.N8N_ENCRYPTION_KEY = 'test';
process.env.N8N_LOG_LEVEL = 'silent';
afterAll(() => rmSync(userFolder, { recursive: true, force: true }));

let executions = 0;

export type Credentials =
	ICredentialDataDecryptedObject | ((itemIndex: number) => ICredentialDataDecryptedObject);

/** What n8n's server supplies to n8n-core for one execution. */
export function additionalDataFor(credentials: Credentials, saved?: Partial<IRunExecutionData>) {
	const executionId = String(++executions);
	return {
		executionId,
		hooks: new ExecutionLifecycleHooks('trigger', executionId, {} as IWorkflowBase),
		getRunExecutionData: async () => saved,
		credentialsHelper: {
			getDecrypted: async (...args: unknown[]) => {
				const { itemIndex = 0 } = (args[6] ?? {}) as { itemIndex?: number };
				return { ...(typeof credentials === 'function' ? credentials(itemIndex) : credentials) };
			},
			getParentTypes: () => [],
			isCredentialUsableByNode: () => true,
		},
		webhookWaitingBaseUrl: 'http://127.0.0.1/webhook-waiting',
		formWaitingBaseUrl: 'http://127.0.0.1/form-waiting',
		currentNodeExecutionIndex: 0,
		variables: {},
	} as unknown as IWorkflowExecuteAdditionalData;
}
