import { extname } from 'node:path';
import { Readable } from 'node:stream';
import { signatureOf } from '../practice/files';
import type { Practice } from '../practice/practice';
import type { Reply, Request } from './messages';

const CHUNK_BYTES = 256 * 1024;

const CONTENT_TYPES: Record<string, string> = {
	'.csv': 'text/csv',
	'.jpg': 'image/jpeg',
	'.pdf': 'application/pdf',
	'.png': 'image/png',
	'.txt': 'text/plain',
};

const refusal = (status: number, body: string): Reply => ({
	status,
	headers: { 'content-type': 'text/plain' },
	body,
});

export function dispositionOf(filename: string): string {
	const plain = filename.replace(/[^\w .-]/g, '_');
	const encoded = Buffer.from(filename).toString('hex').replace(/../g, '%$&');
	return `attachment; filename="${plain}"${plain === filename ? '' : `; filename*=UTF-8''${encoded}`}`;
}

function* repeated(bytes: Buffer, size: number): Generator<Buffer> {
	const chunk = Buffer.alloc(bytes.length * Math.ceil(CHUNK_BYTES / bytes.length), bytes);
	for (let left = size; left > 0; left -= chunk.length) yield chunk.subarray(0, left);
}

/** Serves signed links as an object store does, which refuses a second kind of authentication. */
export function serveFile(practice: Practice, { method, path, query, headers }: Request): Reply {
	if (headers.authorization) return refusal(400, 'A signed link takes no Authorization header');
	const id = path.replace('/files/', '');
	const expires = String(query.expires);
	if (query.signature !== signatureOf(practice, id, expires)) return refusal(403, 'Bad signature');
	if (Number(expires) * 1000 < practice.now()) return refusal(403, 'The link has expired');
	const file = practice.storedFiles.get(id);
	if (method !== 'GET' || !file) return refusal(404, 'No such file');
	return {
		status: 200,
		headers: {
			'content-type':
				CONTENT_TYPES[extname(file.filename).toLowerCase()] ?? 'application/octet-stream',
			'content-disposition': dispositionOf(file.filename),
			'content-length': String(file.size ?? file.bytes.length),
		},
		body: file.size ? Readable.from(repeated(file.bytes, file.size)) : file.bytes,
	};
}
