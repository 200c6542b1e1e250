import { expectToKeep } from './snapshot';
import { breaks, parameterSurface } from './surface';

it('keeps every released name, type, choice and default', () => {
	expectToKeep('parameters.json', parameterSurface());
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
