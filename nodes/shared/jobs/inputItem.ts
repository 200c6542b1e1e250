import type {
	IBinaryData,
	ICredentialDataDecryptedObject,
	IExecuteFunctions,
	IExecuteSingleFunctions,
	INodeExecutionData,
} from 'n8n-workflow';

import { CREDENTIAL_NAME } from '../api/account';
import { askN8n } from '../api/failure';

export type RunContext = IExecuteFunctions | IExecuteSingleFunctions;

/** One input item, alike in n8n's all-items context and its single-item one. */
export interface InputItem {
	index: number;
	data: INodeExecutionData;
	parameter(name: string): unknown;
	/** Read for each item, since an expression in the credential may choose the clinic. */
	credentials(): Promise<ICredentialDataDecryptedObject>;
	binary(propertyName: string): IBinaryData;
	buffer(propertyName: string): Promise<Buffer>;
}

export function allItems(context: IExecuteFunctions): InputItem[] {
	return context.getInputData().map((data, index) => ({
		index,
		data,
		parameter: (name) => askN8n(() => context.getNodeParameter(name, index, null)),
		credentials: async () =>
			await askN8n(async () => await context.getCredentials(CREDENTIAL_NAME, index)),
		binary: (name) => askN8n(() => context.helpers.assertBinaryData(index, name)),
		buffer: async (name) =>
			await askN8n(async () => await context.helpers.getBinaryDataBuffer(index, name)),
	}));
}

export function singleItem(context: IExecuteSingleFunctions): InputItem {
	return {
		index: context.getItemIndex(),
		data: context.getInputData(),
		parameter: (name) => askN8n(() => context.getNodeParameter(name, null)),
		credentials: async () =>
			await askN8n(async () => await context.getCredentials(CREDENTIAL_NAME)),
		binary: (name) => askN8n(() => context.helpers.assertBinaryData(name)),
		buffer: async (name) =>
			await askN8n(async () => await context.helpers.getBinaryDataBuffer(name)),
	};
}
