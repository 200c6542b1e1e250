import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Workflow } from '../../sandbox/n8n/editor';

export const TEMPLATES = join(__dirname, '../../templates');

/** What staff and callers should never have to read. */
export const BUILDERS_WORDING =
	/\bitems? \d|switch (on|off)|Fail Unless|Idempotency|\b(API|node|expression|credential|undefined)\b|"error"/i;

export const templateFiles = readdirSync(TEMPLATES).filter((name) => name.endsWith('.json'));

export function readTemplate(file: string): Workflow {
	return JSON.parse(readFileSync(join(TEMPLATES, file), 'utf8'));
}

export function noteOf({ nodes }: Workflow) {
	return nodes.find(({ type }) => type.endsWith('.stickyNote'));
}

/** What the sticky note says under one of its headings. */
export function noteSection(template: Workflow, heading: string) {
	const sections = String(noteOf(template)?.parameters.content).split('\n### ');
	return sections.find((section) => section.startsWith(`${heading}\n`)) ?? '';
}

export function scopesInNote(template: Workflow) {
	return [...noteSection(template, 'Scopes').matchAll(/`(.+?)`/g)].map(([, scope]) => scope);
}
