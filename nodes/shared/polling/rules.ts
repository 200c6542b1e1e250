import type { IDataObject } from 'n8n-workflow';

import type { Hit, Occurrence, Rule } from './event';
import { shortHash } from './ledger';
import type { Scan } from './scan';
import { latest, timeOf } from './time';

export interface Moment {
	now: number;
	/** "Fetch test event" may show something that is not due yet. */
	isTest: boolean;
}

/** An event that the record itself shows, with its time. */
export function happens(
	when: (record: IDataObject, moment: Moment) => Occurrence | undefined,
): Rule {
	function judge(record: IDataObject, scan: Scan): Hit | undefined {
		const now = scan.api.now();
		const occurrence = when(record, { now, isTest: scan.occasion === 'test' });
		if (!occurrence || Number.isNaN(occurrence.at) || !scan.matches(record)) return undefined;

		const { at, instance = '', lasts } = occurrence;
		const isOld = scan.isHistory(occurrence);
		if (isOld && at < scan.floor && !lasts) return undefined;

		const identity = [record.id, instance];
		const hash = shortHash(...identity);
		const isKnown = scan.ledger.get(hash) !== undefined;
		scan.ledger.note(hash, lasts ? now : at);
		if (isKnown) return undefined;
		if (!isOld) return { record, at, identity };
		scan.mustSave = true;
		return undefined;
	}
	return { judge };
}

export const created: Rule = happens(({ created_at }) => ({ at: timeOf(created_at) }));

/**
 * An event that only shows as a difference between two looks. `valueOf` gives an id, a time or a
 * status code, '' for none, or undefined for a record that is not ready to be compared.
 */
export function changes(
	valueOf: (record: IDataObject) => string | undefined,
	{ includeNew }: IDataObject = {},
): Rule {
	function judge(record: IDataObject, scan: Scan): Hit | undefined {
		const value = valueOf(record);
		if (value === undefined) return undefined;

		const hash = shortHash(record.id);
		const before = scan.ledger.get(hash);
		const count = before ? before.changes + Number(before.value !== value) : 0;
		scan.ledger.note(hash, scan.api.now(), value, count);
		if (before?.value === value) return undefined;
		if (scan.hasBaseline) scan.mustSave = true;

		const isTest = scan.occasion === 'test';
		const isNew =
			includeNew && value && !scan.isHistory({ at: latest(timeOf(record.created_at), 0) });
		if (!(before || isNew || isTest) || !scan.matches(record)) return undefined;
		return {
			record,
			at: latest(timeOf(record.updated_at), 0),
			// The count tells a second change to one value from the first, and no later edit moves it.
			identity: [record.id, scan.checkpoint.startedAt, count, value],
			previous: (isTest ? value : before?.value) || null,
		};
	}
	return { judge, compares: true };
}
