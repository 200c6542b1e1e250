import type { INodeListSearchItems } from 'n8n-workflow';

import type { ListEndpoint } from '../model/endpoint';
import { nameOf } from '../model/people';
import { londonTime } from '../values/dates';
import type { NamedRecord } from './byName';
import type { PickerSource } from './picker';
import { entry } from './picker';

/** A whole list in alphabetical order, by default under each record's name. */
export function alphabeticalList<R extends NamedRecord>(
	endpoint: ListEndpoint<R>,
	entryOf: (record: R) => INodeListSearchItems = (record) => entry(record, nameOf(record)),
): PickerSource<R> {
	return {
		lists: () => [{ endpoint }],
		entries: (record) => [entryOf(record)],
		isAlphabetical: true,
	};
}

/** Records that are named by their title and their date. */
export function datedList<R extends NamedRecord>(endpoint: ListEndpoint<R>): PickerSource<R> {
	return {
		lists: () => [{ endpoint }],
		entries: (record) => [entry(record, nameOf(record), londonTime(record.created_at))],
	};
}
