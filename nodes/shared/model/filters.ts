import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import { timestamp } from '../values/dates';
import { CLINIC_ZONE } from '../values/moments';
import { storedE164 } from '../values/phones';
import { recordOf, stringOf } from './json';
import { linkedId } from './owners';

// A server may ignore any filter, so each is checked against what it lists. Null in a record says
// that it has no such value. A field that is missing or cannot be read says nothing, and passes.

/** Its records are as the API sent them. */
export interface Filter {
	/** From the filter's values, a test of whether a record may be one of them. */
	matching(wanted: string[]): (record: IDataObject) => boolean;
	/** Values with which to try the filter: the record's own, and any that would just miss it. */
	examples(record: IDataObject): string[];
}

/** By their names in the query. */
export type Filters = Record<string, Filter>;

/** What a record holds for a filter: a value, null, or a list of values. */
type Reader = (record: IDataObject) => unknown;

function holding(read: Reader, agrees: (held: string, wanted: string) => boolean): Filter {
	return {
		matching: (wanted) => (record) => {
			const value = read(record);
			if (value === null) return false;
			return [value]
				.flat()
				.some((held) => typeof held !== 'string' || wanted.some((each) => agrees(held, each)));
		},
		examples: (record) => [read(record)].flat().flatMap((held) => stringOf(held) ?? []),
	};
}

const folded = (text: string): string => text.trim().toLowerCase();

/** An id or a choice. Extra Query may give several, with commas between. */
function isCode(held: string, wanted: string): boolean {
	return wanted.split(',').map(folded).includes(folded(held));
}

export function code(key: string): Filter {
	return holding((record) => record[key], isCode);
}

/** The id of a related record, in any of the ways in which the API may name one. */
export function related(name: string): Filter {
	return holding((record) => {
		const [nested, link] = [record[name], recordOf(record.links)[name]];
		const mentions: unknown[] = [
			record[`${name}_id`],
			record[`${name}_ids`],
			recordOf(nested).id,
			typeof link === 'string' ? linkedId(link) : link,
		];
		const ids = mentions.flat().filter(stringOf);
		if (ids.length > 0) return ids;
		const isEmpty = (value: unknown): boolean => [value].flat().every((each) => each === null);
		const given = [...mentions, nested, link].filter((value) => value !== undefined);
		return given.length > 0 && given.every(isEmpty) ? null : undefined;
	}, isCode);
}

/** An agenda's entry with no clinician may be a closure, which holds for them all. */
export const agendaClinician = holding(({ clinician_id }) => clinician_id ?? undefined, isCode);

export const assignee = holding(
	({ assignees }) =>
		Array.isArray(assignees) ? assignees.map((each) => recordOf(each).assignee_id) : assignees,
	isCode,
);

export function flag(read: Reader): Filter {
	return {
		matching:
			([wanted]) =>
			(record) => {
				const held = read(record);
				return typeof held !== 'boolean' || wanted !== String(!held);
			},
		examples: (record) => (typeof read(record) === 'boolean' ? ['true', 'false'] : []),
	};
}

export const completion = flag(({ completed_at }) =>
	completed_at === undefined ? undefined : Boolean(completed_at),
);

export const email = holding(
	(record) => record.email,
	(held, wanted) => folded(held) === folded(wanted),
);

const loosely = new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });

/** Looser than the API's exact match, so that nobody whom it did match is dropped. */
export function sameText(key: string): Filter {
	return holding(
		(record) => record[key],
		(held, wanted) => loosely.compare(held, wanted) === 0,
	);
}

const letters = (text: string): string => folded(text.normalize('NFD')).replace(/[^\p{L}\d]/gu, '');

/** A search may forgive spelling and word order, so only the start of each word is looked for. */
export function search(key: string): Filter {
	return holding(
		(record) => record[key],
		(held, wanted) =>
			wanted.split(/\s+/).every((word) => letters(held).includes(letters(word).slice(0, 3))),
	);
}

/** The API may match any of a person's numbers. */
export const phoneNumber = holding(
	(person) => {
		if (person.phone_number === undefined) return undefined;
		return [
			[person.phone_number],
			[person.mobile, person.mobile_country_dial_code],
			[person.phone, person.phone_country_dial_code],
		].flatMap(([number, country]) => (number ? [storedE164(number, country)] : []));
	},
	(held, wanted) => held === (storedE164(wanted) ?? held),
);

/** Whole seconds, as filters count. A time with no zone could be any, and gives NaN. */
function secondOf(time: unknown): number {
	const isZoned = typeof time === 'string' && /T.+(Z|[+-]\d\d:?\d\d)$/.test(time);
	return isZoned ? Math.floor(Date.parse(time) / 1000) : NaN;
}

function bound(read: Reader, isBeyond: (held: number, edge: number) => boolean): Filter {
	return {
		matching([wanted]) {
			const edge = secondOf(wanted);
			return (record) => read(record) !== null && !isBeyond(secondOf(read(record)), edge);
		},
		examples(record) {
			const second = secondOf(read(record));
			return second ? [second - 1, second + 1].map((each) => timestamp(each * 1000)) : [];
		},
	};
}

export const notBefore = (read: Reader): Filter => bound(read, (held, edge) => held < edge);
export const notAfter = (read: Reader): Filter => bound(read, (held, edge) => held > edge);

function midnight(day: string, daysLater = 0): number {
	return DateTime.fromISO(day, { zone: CLINIC_ZONE }).plus({ days: daysLater }).toSeconds();
}

function dayOfStart({ start_time }: IDataObject): string[] {
	const day = DateTime.fromISO(stringOf(start_time) ?? '', { zone: CLINIC_ZONE }).toISODate();
	return day ? [day] : [];
}

/** A diary's entries that touch a range of the practice's days, as a long absence does. */
export const DAYS: Filters = {
	start_date: {
		matching([day = '']) {
			const first = midnight(day);
			return ({ start_time, end_time }) =>
				!(secondOf(start_time) < first && secondOf(end_time) <= first);
		},
		examples: dayOfStart,
	},
	end_date: {
		matching([day = '']) {
			const end = midnight(day, 1);
			return ({ start_time }) => !(secondOf(start_time) >= end);
		},
		examples: dayOfStart,
	},
};

/** These mean the same on every list, so they are checked even where only Extra Query sends them. */
export const OWNERS = {
	patient_id: related('patient'),
	booking_id: related('booking'),
	clinician_id: related('clinician'),
} satisfies Filters;

/** A test that a record passes unless it contradicts a filter of the query. */
export function agreesWith(filters: Filters, query: IDataObject): (record: IDataObject) => boolean {
	const tests = Object.entries(filters).flatMap(([name, filter]) => {
		const wanted = [query[name] ?? []].flat().map(String).filter(Boolean);
		return wanted.length > 0 ? [filter.matching(wanted)] : [];
	});
	return (record) => tests.every((test) => test(record));
}
