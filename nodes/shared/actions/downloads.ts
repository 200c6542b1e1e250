import type { IBinaryData, INodePropertyRouting } from 'n8n-workflow';

import { download } from '../api/download';
import { askN8n, Failure } from '../api/failure';
import type { ByteStream, HttpReply } from '../api/http';
import type { Field } from '../fields/field';
import { outputBinaryField } from '../fields/files';
import type { Call, Output } from '../jobs/call';
import { present } from '../jobs/call';
import type { RunContext } from '../jobs/inputItem';
import type { Endpoint } from '../model/endpoint';
import type { FileRecord } from '../model/records/documents';
import { isStandInId } from '../values/standIns';
import { fetchRecord } from './get';
import type { Declaration } from './operation';
import { operation } from './operation';

const MAX_INSPECTED_BYTES = 10 * 1024 * 1024;

function whyNoFile(record: FileRecord): Failure {
	if (isStandInId(record.id)) {
		return new Failure(
			'The test run stored no such file, so there is nothing to download',
			"This run began with a test event. To try this step, switch on 'Live Test' in the trigger.",
		);
	}
	if (record.status === 'processing') {
		return new Failure(
			'The file is still being generated',
			`Download it later with File > Download and the ID ${record.id}.`,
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
	const { status } = record;
	return new Failure(
		`The API's record holds no link to a file${status ? `, and has the status "${status}"` : ''}`,
		'Look at it with Get. A report that has failed or expired has to be created again.',
	);
}

function fileNameOf(record: FileRecord, link: string, { headers }: HttpReply<unknown>): string {
	const offered = /filename="?([^";]+)/i.exec(headers['content-disposition'] ?? '')?.[1];
	const inLink = /\/([^/?#]+\.\w{2,5})(?:[?#]|$)/.exec(link)?.[1];
	// Given no name, n8n would save the signed link with the file.
	return record.filename || offered || inLink || record.title || 'file';
}

async function storeFile(
	{ helpers }: RunContext,
	{ headers, body }: HttpReply<ByteStream>,
	name: string,
): Promise<IBinaryData> {
	const stated = headers['content-type']?.split(';')[0];
	// Given no type, n8n works it out from the name, and from the content unless that is a stream.
	const mimeType = stated?.endsWith('/octet-stream') ? undefined : stated;
	const isInspected = !mimeType && Number(headers['content-length']) <= MAX_INSPECTED_BYTES;
	return await askN8n(async () => {
		const content = isInspected ? await helpers.binaryToBuffer(body) : body;
		return await helpers.prepareBinaryData(content, name, mimeType);
	});
}

/** Streams a record's file into n8n's storage. */
export async function fetchFile(call: Call<object>, record: FileRecord): Promise<IBinaryData> {
	const link = record.download_url || record.attachment_url;
	if (!link) throw whyNoFile(record);

	return await download(
		call.api,
		link,
		async (reply) => await storeFile(call.context, reply, fileNameOf(record, link, reply)),
	);
}

/** The record, with its file as binary data. */
export async function withFile(call: Call<object>, record: FileRecord): Promise<Output> {
	const file = await fetchFile(call, record);
	const field = call.settings.binaryPropertyName ?? outputBinaryField.default;
	return { ...present(call, record), binary: { [field]: file } };
}

export function downloadFile<const F extends Field[], R extends FileRecord>(
	declared: Declaration<F, R> & { endpoint: Endpoint<R> },
): INodePropertyRouting {
	return operation<F, R>({
		...declared,
		run: async (call) => [await withFile(call, await fetchRecord(call, declared.endpoint))],
	});
}
