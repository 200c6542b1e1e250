import { DataDeduplicationService, ExecutionLifecycleHooks } from 'n8n-core';
import type {
	ICredentialDataDecryptedObject,
	IRunExecutionData,
	IWorkflowBase,
	IWorkflowExecuteAdditionalData,
} from 'n8n-workflow';

/** The lists of processed items that n8n keeps in its database, by workflow and node. */
export const processedItems = new Set<string>();
const entryOf = ({ workflow, node }, item) => `${workflow.id} ${node.id} ${item}`;
// n8n-core outlives a test file, and takes one service only.
Object.assign(DataDeduplicationService, { instance: undefined });
void DataDeduplicationService.init({
	async checkProcessedAndRecord(items, _scope, owner) {
		const processed = items.filter((item) => processedItems.has(entryOf(owner, item)));
		for (const item of items) processedItems.add(entryOf(owner, item));
		return { processed, new: items.filter((item) => !processed.includes(item)) };
	},
	async removeProcessed(items, _scope, owner) {
		for (const item of items) processedItems.delete(entryOf(owner, item));
	},
} as never);

let executions = 0;

export type Credentials =
	ICredentialDataDecryptedObject | ((itemIndex: number) => ICredentialDataDecryptedObject);

/** What n8n's server supplies to n8n-core for one execution. */
export function additionalDataFor(
	credentials: Credentials,
	saved?: Partial<IRunExecutionData>,
	executionId = String(++executions),
) {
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
