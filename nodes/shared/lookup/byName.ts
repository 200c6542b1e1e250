import type { Sender } from '../api/client';
import type { ListEndpoint } from '../model/endpoint';
import { nameOf } from '../model/people';
import type { Named } from '../model/records/common';
import { InvalidValue } from '../values/invalidValue';
import { nameKey, personKeys, wholeNameKeys } from '../values/names';
import { listOnce } from './listing';

export type NamedRecord = Named & { id: string };

/** What the node's other fields hold, which may narrow what a name can mean. */
export interface Narrowing {
	serviceId?: string;
	clinicianId?: string;
	locationId?: string;
	leadId?: string;
	leadType?: string;
}

/** Gives the one record of that name, or throws an `InvalidValue` with the names that there are. */
export type NameFinder<R = { id: string }> = (
	api: Sender,
	name: string,
	narrowing?: Narrowing,
) => Promise<R>;

export interface Naming<R> {
	/** Completes "matches no …". */
	noun: string;
	label: (record: R) => string;
	/** The keys that a record answers to. */
	keys: (record: R) => string[];
	/** The keys of the name that was given; by default its one key. */
	read?: (name: string) => string[];
	/** Chooses among several matches, where the node's other fields allow it. */
	narrow?: (matches: R[]) => R[];
	/** What else tells several matches apart. */
	advice?: string;
}

const MAX_NAMES_SHOWN = 50;

function listed(labels: string[]): string {
	const shown = labels.sort((a, b) => a.localeCompare(b, 'en')).slice(0, MAX_NAMES_SHOWN);
	const more = labels.length - shown.length;
	return shown.map((label) => `"${label}"`).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function keysOf(...names: Array<string | null | undefined>): string[] {
	return names.flatMap((name) => (name ? nameKey(name) : []));
}

/** A near miss is never a match. */
export function onlyMatch<R>(records: R[], name: string, naming: Naming<R>): R {
	const { noun, label, keys, read = keysOf, narrow, advice = 'Give more of the name' } = naming;
	const wanted = read(name);
	const named = records.filter((each) => keys(each).some((key) => wanted.includes(key)));
	const matches = narrow?.(named) ?? named;
	const [only, another] = matches;
	if (only && !another) return only;
	// The names go into the message, which is all that some agents pass on to their model.
	if (only) {
		throw new InvalidValue(
			`matches more than one ${noun}: ${listed(matches.map(label))}`,
			`${advice}, or choose from the list.`,
		);
	}
	if (records.length === 0) {
		throw new InvalidValue(`matches no ${noun}, as there is none`, 'Check the other fields.');
	}
	throw new InvalidValue(
		`matches no ${noun} among ${listed(records.map(label))}`,
		'Give one of these names, or choose from the list.',
	);
}

function labelOf(record: NamedRecord): string {
	return nameOf(record) ?? record.id;
}

/** Where a record has its name in one piece, the last word is taken for the surname. */
function surnameKeys(record: Named): string[] {
	return keysOf(record.last_name ?? nameOf(record)?.trim().split(' ').at(-1));
}

/** A record shown as "Dr Shah" has no better claim to "Shah" than Dr Priya Shah. */
export function keysOfPerson(record: Named): string[] {
	return [...wholeNameKeys(record), ...surnameKeys(record)];
}

export function thingNamed<R extends NamedRecord>(
	noun: string,
	endpoint: ListEndpoint<R>,
): NameFinder<R> {
	return async (api, name) =>
		onlyMatch<R>(await listOnce(api, endpoint), name, {
			noun,
			label: labelOf,
			keys: (record) => keysOf(nameOf(record), record.name),
			advice: 'Rename one in the practice software',
		});
}

export function personNamed<R extends NamedRecord>(
	noun: string,
	endpoint: ListEndpoint<R>,
): NameFinder<R> {
	return async (api, name) =>
		onlyMatch<R>(await listOnce(api, endpoint), name, {
			noun,
			label: labelOf,
			keys: keysOfPerson,
			read: personKeys,
		});
}
