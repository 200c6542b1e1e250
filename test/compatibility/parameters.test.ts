import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { RELEASED } from '../support/released';
import { expectToKeep } from './snapshot';
import { breaks, parameterSurface } from './surface';

it('keeps every released name, type, choice and default', () => {
	expectToKeep('parameters.json', parameterSurface());
});

it('keeps the released package and templates byte for byte', () => {
	const checksums = readdirSync(RELEASED, { recursive: true, encoding: 'utf8' })
		.filter((name) => statSync(join(RELEASED, name)).isFile())
		.map((name) => {
			const hash = createHash('sha256').update(readFileSync(join(RELEASED, name)));
			return [name, hash.digest('hex').slice(0, 16)];
		});

	expect(Object.fromEntries(checksums)).toEqual({
		'n8n-nodes-practice-platform-0.1.0.tgz': '15ce52f2399adb96',
		'templates/01-visit-reminder.json': '90d58f40dd3bb41d',
		'templates/02-offer-canceled-slot.json': '13747736ef0195d7',
		'templates/03-intake-form.json': '3fd461a54126a216',
		'templates/04-high-score-task.json': 'a57c18466c6cf448',
		'templates/05-no-show-follow-up.json': '99be918554ce114b',
		'templates/06-web-enquiry.json': '2d631431eeebd8b2',
		'templates/07-import-patients.json': '9d5fe8d117c58bb1',
		'templates/08-import-lab-files.json': '8bd02803606a8ccc',
		'templates/09-overdue-invoice.json': 'c3914557e3a0d865',
		'templates/10-weekly-report.json': '269c26742396b309',
		'templates/samples/patients.csv': '58a7d90a5efbb926',
	});
});

describe('a change', () => {
	const title = ["title: string = ''", 'title is optional'];
	const released = { 'note.create': title };

	it.each([
		['removes an operation', {}],
		['renames a field', { 'note.create': ["name: string = ''", 'name is optional'] }],
		['alters a default', { 'note.create': ["title: string = 'Note'", 'title is optional'] }],
		['makes a field required', { 'note.create': ["title: string = ''"] }],
		['adds a required field', { 'note.create': [...title, "text: string = ''"] }],
	])('is a break if it %s', (_, current) => {
		expect(breaks(released, current)).not.toEqual([]);
	});

	it('is no break if it adds an optional field or an operation', () => {
		const current = {
			'note.create': [...title, "text: string = ''", 'text is optional'],
			'note.delete': ["noteId: string = ''"],
		};
		expect(breaks(released, current)).toEqual([]);
	});
});
