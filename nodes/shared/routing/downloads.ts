import type { IDataObject } from 'n8n-workflow';

import { download } from '../api/download';
import { Failure } from '../api/failure';
import type { HttpReply } from '../api/http';
import { stringOf } from '../api/json';
import { outputBinaryField } from '../fields/files';
import type { Call } from './call';
import { present } from './call';
import type { Endpoint, OperationRouting, Output } from './operation';
import { fetchRecord, getOne } from './reads';

function whyNoFile(record: IDataObject): Failure {
	if (record.status === 'processing') {
		return new Failure(
			'The file is still being generated',
			`Download it later with File > Download and the ID ${stringOf(record.id)}.`,
		);
	}
	if (record.filename === null) {
		return new Failure(
			'This record has no file, or its file is still being imported',
			"Check its 'filename' before downloading.",
		);
	}
	if (record.download_url === null) {
		return new Failure('The file is still being scanned for malware', 'Try again in a minute.');
	}
	const status = stringOf(record.status);
	return new Failure(
		`The API's record holds no link to a file${status ? `, and has the status "${status}"` : ''}`,
		'Look at it with Get. A report that has failed or expired has to be created again.',
	);
}

function fileNameOf(record: IDataObject, link: string, { headers }: HttpReply): string | undefined {
	const offered = /filename="?([^";]+)/i.exec(headers['content-disposition'] ?? '')?.[1];
	const inLink = /\/([^/?#]+\.\w{2,5})(?:[?#]|$)/.exec(link)?.[1];
	return stringOf(record.filename) ?? offered ?? inLink ?? stringOf(record.title);
}

/** The record, with its file as binary data. */
export async function withFile(call: Call, record: IDataObject): Promise<Output> {
	const link = stringOf(record.download_url) ?? stringOf(record.attachment_url);
	if (!link) throw whyNoFile(record);

	const reply = await download(call.api, link);
	const stated = reply.headers['content-type']?.split(';')[0];
	// Given no type, n8n works it out from the name and the content.
	const mimeType = stated?.endsWith('/octet-stream') ? undefined : stated;
	const name = fileNameOf(record, link, reply);
	const file = await call.context.helpers.prepareBinaryData(reply.body, name, mimeType);
	const field = (call.settings.binaryPropertyName ?? outputBinaryField.default) as string;
	return { ...present(call, record), binary: { [field]: file } };
}

export function downloadFile(endpoint: Endpoint): OperationRouting {
	return getOne({
		...endpoint,
		run: async (call) => [await withFile(call, await fetchRecord(call))],
	});
}
