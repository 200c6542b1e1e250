import type { IDataObject } from 'n8n-workflow';

import { isRecord, recordOf, stringOf } from '../../shared/model/json';
import { linkedId } from '../../shared/model/owners';

// A link to a file or a payment works without signing in, so none may leave in an export.

const LINK_KEY = /(^|_)urls?$/;
const ADDRESS = /https?:\/\/[^\s<>"']+/gi;
const SIGNED = /[?&;][\w-]*(signature|sig|token|key|credential)=/i;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const LONG_WORD = /[a-z\d]{20,}/gi;

/** The secret may be in the path, as in a message's link to a form or a payment. */
function isSigned(link: string): boolean {
	const hasCode = link.match(LONG_WORD)?.some((word) => /\d/.test(word)) ?? false;
	return hasCode || UUID.test(link) || SIGNED.test(link);
}

/** The parts of a record that have a file, or are waiting for one to be scanned. */
export function fileHolders(value: unknown): IDataObject[] {
	if (Array.isArray(value)) return value.flatMap(fileHolders);
	if (!isRecord(value)) return [];
	const record = recordOf(value);
	const hasFile = [record.download_url, record.attachment_url, record.filename].some(stringOf);
	const inner = Object.entries(record).filter(([key]) => key !== 'patient');
	return [...(hasFile ? [record] : []), ...inner.flatMap(([, each]) => fileHolders(each))];
}

function idsLinked(links: unknown): Array<[string, string]> {
	return ['booking', 'clinician'].flatMap((name) => {
		const id = linkedId(stringOf(recordOf(links)[name]));
		return id ? [[`${name}_id`, id]] : [];
	});
}

/** A copy with each file's path in the zip in place of its link, and with no patient nested in it. */
export function withoutLinks(value: unknown, paths: Map<object, string>): unknown {
	if (typeof value === 'string')
		return value.replace(ADDRESS, (link) => (isSigned(link) ? '(link removed)' : link));
	if (Array.isArray(value)) return value.map((each) => withoutLinks(each, paths));
	if (!isRecord(value)) return value;
	const kept = Object.entries(value)
		.filter(([key]) => key !== 'links' && key !== 'patient' && !LINK_KEY.test(key))
		.map(([key, each]) => [key, withoutLinks(each, paths)]);
	const file = paths.get(value);
	return Object.fromEntries([
		...idsLinked(value.links),
		...kept,
		...(file ? [['file', file]] : []),
	]);
}
