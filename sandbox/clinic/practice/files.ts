import { createHmac } from 'node:crypto';
import { MINUTE } from '../time';
import type { Practice } from './practice';

const LINK_LIFETIME_MS = 15 * MINUTE;

export const signatureOf = ({ signingKey }: Practice, id: string, expires: string): string =>
	createHmac('sha256', signingKey).update(`${id} ${expires}`).digest('hex');

/** A short-lived link on the file host, or null until there is a file that has been scanned. */
export function downloadUrl(practice: Practice, id: string): string | null {
	const file = practice.storedFiles.get(id);
	if (!file || file.cleanAt > practice.now()) return null;
	const expires = String(Math.floor((practice.now() + LINK_LIFETIME_MS) / 1000));
	const query = new URLSearchParams({ expires, signature: signatureOf(practice, id, expires) });
	return `${practice.origins.files}/files/${id}?${query.toString()}`;
}

/** A one-page PDF, to stand in for a document that the sandbox does not have. */
export function inventedPdf(heading: string): Buffer {
	const text = `BT /F1 16 Tf 72 760 Td (${heading.replace(/[^\w .-]/g, '?')}) Tj ET`;
	const objects = [
		'<</Type/Catalog/Pages 2 0 R>>',
		'<</Type/Pages/Kids[3 0 R]/Count 1>>',
		'<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>',
		`<</Length ${text.length}>>\nstream\n${text}\nendstream`,
		'<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
	];
	const size = objects.length + 1;
	let body = '%PDF-1.4\n';
	let offsets = `xref\n0 ${size}\n0000000000 65535 f \n`;
	objects.forEach((object, position) => {
		offsets += `${String(body.length).padStart(10, '0')} 00000 n \n`;
		body += `${position + 1} 0 obj\n${object}\nendobj\n`;
	});
	const trailer = `trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
	return Buffer.from(body + offsets + trailer);
}
