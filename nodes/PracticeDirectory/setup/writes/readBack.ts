import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../../shared/api/failure';
import { related } from '../../../shared/model/filters';
import { recordOf } from '../../../shared/model/json';
import { asSent } from '../../../shared/model/shape';
import { htmlToText } from '../../../shared/values/text';
import type { Verdict } from '../finding';
import { fail, isRefusal, listOf, pass, unknown } from '../finding';

/** Undefined where the record does not show the field. */
function holds(record: IDataObject, key: string, sent: unknown): boolean | undefined {
	if (key.endsWith('_id')) {
		const name = key.slice(0, -'_id'.length);
		const nested = record[`${name}s`];
		if (Array.isArray(nested)) return nested.some((each) => recordOf(each).id === sent);
		const filter = related(name);
		return filter.matching(['nobody'])(record)
			? undefined
			: filter.matching([String(sent)])(record);
	}
	const held = record[key];
	if (held === undefined) return undefined;
	if (typeof held !== 'string' || typeof sent !== 'string') return held === sent;
	if (/_(at|time)$/.test(key)) return Date.parse(held) === Date.parse(sent);
	return htmlToText(held).trim() === sent;
}

/** Only names that were sent are repeated, since the API's own words may hold a value. */
export function refusalOf(sent: IDataObject, { problems = [], status }: Failure): Verdict {
	const named = Object.keys(sent).filter((key) => problems.some(({ param }) => param === key));
	const which = named.length > 0 ? `, and named ${listOf(named)}` : '';
	return fail(`The API refused the write (HTTP ${status})${which}.`);
}

/** Whether each field that was sent is in the record that `store` writes and reads again. */
export async function readBack(sent: IDataObject, store: () => Promise<object>): Promise<Verdict> {
	const record = await settle(store);
	if (record instanceof Failure) {
		if (isRefusal(record)) return refusalOf(sent, record);
		throw record;
	}
	const where = (outcome: boolean | undefined): string[] =>
		Object.keys(sent).filter((key) => holds(asSent(record), key, sent[key]) === outcome);
	const [lost, hidden] = [where(false), where(undefined)];
	if (lost.length > 0) return fail(`Not stored as sent: ${listOf(lost)}.`);
	if (hidden.length === 0) return pass('Each field that was sent came back.');
	return unknown(
		`The record does not show ${listOf(hidden)}. Look at the test patient in the practice software.`,
	);
}

/** A step that later checks build on. Each of them meets its failure again. */
export function needed<T>(outcome: T | Failure): T {
	if (outcome instanceof Failure) throw outcome;
	return outcome;
}
