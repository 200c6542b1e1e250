import type { IDataObject } from 'n8n-workflow';

// The API's replies are only partly specified, so every read of one goes through these guards.

export function isRecord(value: unknown): value is IDataObject {
	return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function recordOf(value: unknown): IDataObject {
	return isRecord(value) ? value : {};
}

export function recordsOf(value: unknown): IDataObject[] {
	return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function stringOf(value: unknown): string | undefined {
	return typeof value === 'string' && value !== '' ? value : undefined;
}

export function parseRecord(body: Buffer): IDataObject | undefined {
	try {
		const parsed: unknown = JSON.parse(body.toString());
		return isRecord(parsed) ? parsed : undefined;
	} catch {
		return undefined;
	}
}

/** The id at the end of a `links` URL. Links are read for their ids and never followed. */
export function linkedId(record: IDataObject, link: string): string | undefined {
	const url = stringOf(recordOf(record.links)[link]);
	return url?.match(/\/([0-9a-f-]{36})\/?(?:[?#]|$)/i)?.[1]?.toLowerCase();
}
