import { expectToKeep } from './snapshot';
import { breaks, missingFrom, parameterSurface } from './surface';

it('keeps every released name, type and choice, and has every default on record', () => {
	expectToKeep('parameters.json', parameterSurface());
});

describe('a change', () => {
	const title = ["title: string = ''", 'title is optional'];
	const released = { 'note.create': title };

	it.each([
		['removes an operation', {}],
		['renames a field', { 'note.create': ["name: string = ''", 'name is optional'] }],
		['alters a type', { 'note.create': ['title: number = 0', 'title is optional'] }],
		['makes a field required', { 'note.create': ["title: string = ''"] }],
		['adds a required field', { 'note.create': [...title, "text: string = ''"] }],
	])('is a break if it %s', (_, current) => {
		expect(breaks(released, current)).not.toEqual([]);
	});

	it('is no break if it alters a default, but has to be recorded', () => {
		const current = { 'note.create': ["title: string = 'Note'", 'title is optional'] };

		expect(breaks(released, current)).toEqual([]);
		expect(missingFrom(released, current)).toEqual(["note.create › title: string = 'Note'"]);
	});

	it('is no break if it adds an optional field or an operation', () => {
		const current = {
			'note.create': [...title, "text: string = ''", 'text is optional'],
			'note.delete': ["noteId: string = ''"],
		};
		expect(breaks(released, current)).toEqual([]);
	});
});
