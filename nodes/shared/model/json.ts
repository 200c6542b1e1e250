import type { IDataObject } from 'n8n-workflow';

// For what no declaration covers: a node's raw parameters, and the start of a reply's check.

export function isRecord(value: unknown): value is IDataObject {
	return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function recordOf(value: unknown): IDataObject {
	return isRecord(value) ? value : {};
}

export function stringOf(value: unknown): string | undefined {
	return typeof value === 'string' && value !== '' ? value : undefined;
}
