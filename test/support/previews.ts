import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IDataObject } from 'n8n-workflow';

import { step } from './steps';

/** A value with its type's name in place of each leaf. It is `any` where the sandbox gave null. */
type Outline = string | Outline[] | { [key: string]: Outline };

/** The API does not specify these records, or the output's form depends on the input. */
const UNKNOWN =
	/^(letter|list|listMember(?!\.set)|note|staffMember|token|transmission)\.|report\.create|createMany|importBatch\.wait/;
/** Their keys are a form's own questions, or a sheet's own headings. */
const OPEN = ['answers_by_title', 'cells'];

function outlineOf(value: unknown): Outline {
	if (value === null || value === undefined) return 'any';
	if (Array.isArray(value)) return value.slice(0, 1).map(outlineOf);
	if (typeof value !== 'object') return typeof value;
	return Object.fromEntries(
		Object.entries(value).map(([key, each]) => [
			key,
			OPEN.includes(key) ? 'object' : outlineOf(each),
		]),
	);
}

/** Which values are null, and which lists are empty, differs from run to run. */
function agree(a: Outline = 'any', b: Outline = 'any'): boolean {
	if (a === 'any' || b === 'any') return true;
	if (typeof a === 'string' || typeof b === 'string') return a === b;
	if (Array.isArray(a) && Array.isArray(b)) return agree(a[0], b[0]);
	return Object.keys({ ...a, ...b }).every((key) => key in a && key in b && agree(a[key], b[key]));
}

function fileOf(operation: string) {
	const folder = step(operation).node.replace(/^p/, 'P');
	return join(__dirname, '../../nodes', folder, 'outputs.json');
}

function read(file: string): Record<string, Outline> {
	return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

/** The operations whose preview is not what they output. `UPDATE=1` rewrites those first. */
export function untruePreviews(outputs: Record<string, IDataObject>) {
	const isUntrue = (operation: string) =>
		!agree(read(fileOf(operation))[operation] ?? {}, outlineOf(outputs[operation]));
	const known = Object.keys(outputs).filter((operation) => !UNKNOWN.test(operation));

	for (const operation of process.env.UPDATE ? known.filter(isUntrue) : []) {
		const previews = { ...read(fileOf(operation)), [operation]: outlineOf(outputs[operation]) };
		writeFileSync(fileOf(operation), `${JSON.stringify(previews, null, '\t')}\n`);
	}
	return known.filter(isUntrue);
}
