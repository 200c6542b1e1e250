import { isRecord } from '../../model/json';
import { asSent } from '../../model/shape';
import { shortHash } from '../hashes';
import type { PolledRecord } from '../sources/source';
import { compare, lastChangeOf } from './changes';
import type { Hit, Rule } from './rule';

/** The API's fields behind each choice of "Fields to Watch". Saved hashes cover them as they are. */
export type FieldSets = Record<string, string[]>;

/** Links are signed anew at each reading, and a time of update moves with any other field. */
const VOLATILE = /^(links|updated_at|.*_url)$/;

function stable(value: unknown): unknown {
	if (Array.isArray(value)) return value.map((each) => JSON.stringify(stable(each))).sort();
	if (!isRecord(value)) return value ?? null;
	const keys = Object.keys(value).filter((key) => !VOLATILE.test(key));
	return keys.sort().map((key) => [key, stable(value[key])]);
}

/** 18 bits for each field name what changed. The longer hash of them all tells that something did. */
const MARK_LENGTH = 3;

function markAt(marks: string, index: number): string {
	return marks.slice(index * MARK_LENGTH, (index + 1) * MARK_LENGTH);
}

function listing<R>(changes: string[]): Pick<Hit<R>, 'changedFields' | 'details'> {
	return { changedFields: changes, details: { changes } };
}

/**
 * A change to any of the chosen fields, or to any that could be chosen. Only hashes are kept: one of
 * the chosen fields together, and a mark of that choice and of each field, so that it can be edited.
 */
export function updated<R extends PolledRecord>(
	sets: FieldSets,
	chosen = Object.keys(sets),
): Rule<R> {
	const watched = chosen.flatMap((name) => sets[name] ?? name).sort();
	const offered = Object.values(sets).flat().sort();
	const choice = markAt(shortHash(watched), 0);
	return {
		judge(record, situation) {
			const sent = asSent(record);
			// A record that it points to counts by its id, so renaming a clinician updates no lead.
			const valueOf = (key: string): unknown =>
				isRecord(sent[key]) ? sent[key].id : stable(sent[key]);
			const marks = offered.map((key) => markAt(shortHash(record.id, key, valueOf(key)), 0));
			const [value, detail] = [shortHash(record.id, watched.map(valueOf)), marks.join('') + choice];
			const { previous, previousDetail, note, hit } = compare(record, value, situation, detail);
			const notes = [note];
			if (previous === value)
				return { notes, save: previousDetail === detail ? undefined : 'later' };

			const differing = offered.filter(
				(key, index) =>
					watched.includes(key) && markAt(previousDetail ?? '', index) !== marks[index],
			);
			const isOtherChoice = !!previousDetail && !previousDetail.endsWith(choice);
			const { isWanted, hasBaseline } = situation;
			if (previous === undefined || !isWanted || (isOtherChoice && differing.length === 0)) {
				// Without the note of a new record, its first change would not show.
				return { notes, save: hasBaseline && isWanted && !previous ? 'now' : 'later' };
			}
			return { notes, hits: [{ ...hit, ...listing(differing.length > 0 ? differing : watched) }] };
		},
		example: (record) => ({ record, at: lastChangeOf(record), ...listing(watched) }),
	};
}

/** What patients and leads have in common. */
export const PERSON_FIELDS: FieldSets = {
	address: ['address_line_1', 'address_line_2', 'city', 'county', 'postcode', 'country_code'],
	dateOfBirth: ['date_of_birth'],
	email: ['email'],
	name: ['title', 'first_name', 'last_name'],
	phone: ['mobile', 'mobile_country_dial_code', 'phone', 'phone_country_dial_code'],
	sex: ['sex'],
	smsOptOut: ['is_opted_out_of_sms'],
};
