import type { IBinaryData, IDataObject } from 'n8n-workflow';

import { askN8n, Failure } from '../api/failure';
import { BinaryReference } from '../fields/files';
import { isRecord } from '../model/json';
import type { InputItem, RunContext } from './inputItem';

const MAX_FILE_BYTES = 7 * 1024 * 1024;

export function attachmentsOf({ attachments }: IDataObject): IDataObject[] {
	return Array.isArray(attachments) ? (attachments as unknown[]).filter(isRecord) : [];
}

/** The parts of a body that refer to an input file: itself, or its attachments. */
function fileHolders(body: IDataObject): Array<[holder: IDataObject, propertyName: string]> {
	return [body, ...attachmentsOf(body)].flatMap((holder) =>
		holder.file_base64 instanceof BinaryReference
			? [[holder, holder.file_base64.propertyName]]
			: [],
	);
}

async function sizeOf(context: RunContext, { id, data }: IBinaryData): Promise<number> {
	if (id) return (await askN8n(async () => await context.helpers.getBinaryMetadata(id))).fileSize;
	return Buffer.byteLength(data, 'base64');
}

/** Checks and names the body's files without reading them, and gives their total size. */
export async function inspectFiles(
	context: RunContext,
	item: InputItem,
	body: IDataObject,
): Promise<number> {
	let total = 0;
	for (const [holder, propertyName] of fileHolders(body)) {
		const binary = item.binary(propertyName);
		const size = await sizeOf(context, binary);
		if (size === 0) {
			throw new Failure(
				`The file in '${propertyName}' is empty`,
				'Check the node that provides it.',
				{ plain: 'The file is empty.' },
			);
		}
		if (size > MAX_FILE_BYTES) {
			throw new Failure(
				`The file in '${propertyName}' is larger than the 7 MB that the API takes`,
				"Make it smaller, or set 'File Source' to URL.",
				{ plain: 'The file is larger than the 7 MB that the practice software takes.' },
			);
		}
		holder.filename ??= binary.fileName ?? `${propertyName}.${binary.fileExtension ?? 'bin'}`;
		total += size;
	}
	return total;
}

/** The body with its files read. The call keeps only the references, so their memory is freed. */
export async function bodyWithFiles(values: IDataObject, item: InputItem): Promise<IDataObject> {
	const body = { ...values };
	if (Array.isArray(values.attachments)) {
		body.attachments = attachmentsOf(values).map((attachment) => ({ ...attachment }));
	}
	for (const [holder, propertyName] of fileHolders(body)) {
		holder.file_base64 = (await item.buffer(propertyName)).toString('base64');
	}
	return body;
}
