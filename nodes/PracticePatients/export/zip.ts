import type { IBinaryData } from 'n8n-workflow';

import { askN8n } from '../../shared/api/failure';
import type { ByteStream } from '../../shared/api/http';
import { until } from '../../shared/api/waiting';
import type { RunContext } from '../../shared/jobs/inputItem';
import type * as Library from './yazl.bundle';

/** By path: a text, or a file in n8n's storage. */
export type Entries = Map<string, string | IBinaryData>;

/** Streams one stored file at a time through the zip, and back into n8n's storage. */
export async function storeZip(
	context: RunContext,
	name: string,
	entries: Entries,
): Promise<IBinaryData> {
	const { helpers } = context;
	const zip = new (require('./yazl.bundle') as typeof Library).ZipFile();
	const output = zip.outputStream as ByteStream;
	const broken = new Promise<never>((_, reject) => zip.on('error', reject));
	const fail = (error: unknown): boolean => zip.emit('error', error);
	// Scans and PDFs are compressed already.
	const asItIs = { compress: false };
	let reading: ByteStream | undefined;
	for (const [path, content] of entries) {
		if (typeof content === 'string') zip.addBuffer(Buffer.from(content), path);
		else if (!content.id) zip.addBuffer(Buffer.from(content.data, 'base64'), path, asItIs);
		else {
			const { id } = content;
			zip.addReadStreamLazy(path, asItIs, (take) => {
				helpers
					.getBinaryStream(id)
					.then((stream) => take(null, (reading = stream.on('error', fail))))
					.catch(fail);
			});
		}
	}
	zip.end();
	const stored = askN8n(
		async () =>
			await Promise.race([broken, helpers.prepareBinaryData(output, name, 'application/zip')]),
	);
	return await until(stored, context.getExecutionCancelSignal()).finally(() => {
		reading?.destroy();
		output.destroy();
	});
}
