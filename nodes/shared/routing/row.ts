import type {
	IBinaryData,
	ICredentialDataDecryptedObject,
	IExecuteFunctions,
	IExecuteSingleFunctions,
} from 'n8n-workflow';

import { CREDENTIAL_NAME } from '../api/account';

export type RunContext = IExecuteFunctions | IExecuteSingleFunctions;

/** One input item, alike in n8n's all-items context and its single-item one. */
export interface Row {
	index: number;
	parameter(name: string): unknown;
	/** Read for each item, since an expression in the credential may choose the clinic. */
	credentials(): Promise<ICredentialDataDecryptedObject>;
	binary(propertyName: string): IBinaryData;
	buffer(propertyName: string): Promise<Buffer>;
}

export function allRows(context: IExecuteFunctions): Row[] {
	return context.getInputData().map((_, index) => ({
		index,
		parameter: (name) => context.getNodeParameter(name, index, null),
		credentials: async () => await context.getCredentials(CREDENTIAL_NAME, index),
		binary: (name) => context.helpers.assertBinaryData(index, name),
		buffer: async (name) => await context.helpers.getBinaryDataBuffer(index, name),
	}));
}

export function singleRow(context: IExecuteSingleFunctions): Row {
	return {
		index: context.getItemIndex(),
		parameter: (name) => context.getNodeParameter(name, null),
		credentials: async () => await context.getCredentials(CREDENTIAL_NAME),
		binary: (name) => context.helpers.assertBinaryData(name),
		buffer: async (name) => await context.helpers.getBinaryDataBuffer(name),
	};
}
