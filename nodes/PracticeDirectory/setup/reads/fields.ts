import type { IDataObject } from 'n8n-workflow';

import type { ListEndpoint } from '../../../shared/model/endpoint';
import { isRecord } from '../../../shared/model/json';
import type { Shape } from '../../../shared/model/shape';
import { outlineOf } from '../../../shared/model/shape';
import type { Verdict } from '../finding';
import { fail, listOf, pass, TOO_FEW, unknown } from '../finding';
import { LISTS } from './samples';

type Remark = 'missing' | 'mistyped' | 'unseen' | 'empty';

/** The specification does not say that a nested record has them. */
const TIMESTAMPS = ['created_at', 'updated_at'];

function recordShapeOf({ reply }: ListEndpoint): Shape<unknown> {
	const data = outlineOf(reply).fields?.data;
	return (data && outlineOf(data).entry) ?? reply;
}

/** A nested patient, say, need not be seen where it is nested, since its own list shows it. */
const LISTED_SHAPES = new Set(LISTS.map(([, endpoint]) => recordShapeOf(endpoint)));

function* remarksOnValues(
	shape: Shape<unknown>,
	values: unknown[],
	path: string,
): Iterable<[Remark, string]> {
	const { entry, fields = {} } = outlineOf(shape);
	const given = values.filter((value) => value !== null && value !== undefined);
	if (given.some((value) => shape(value) === null)) yield ['mistyped', path];
	else if (entry) yield* remarksOnValues(entry, given.flat(), path);
	else if (given.length > 0) yield* remarksOnRecords(shape, given.filter(isRecord), `${path}.`);
	else if (Object.keys(fields).length === 0) yield ['empty', path];
	else if (!LISTED_SHAPES.has(shape)) yield ['unseen', path];
}

function* remarksOnRecords(
	shape: Shape<unknown>,
	records: IDataObject[],
	prefix = '',
): Iterable<[Remark, string]> {
	const isThere = (key: string): boolean => records.some((record) => key in record);
	for (const [key, field] of Object.entries(outlineOf(shape).fields ?? {})) {
		const { isOptional, alternatives = [key] } = outlineOf(field);
		if (isThere(key)) {
			const values = records.map((record) => record[key]);
			for (const remark of remarksOnValues(field, values, prefix + key))
				if (!isOptional || remark[0] === 'mistyped') yield remark;
		} else if (
			!isOptional &&
			!alternatives.some(isThere) &&
			!(prefix && TIMESTAMPS.includes(key))
		) {
			yield ['missing', alternatives.map((each) => prefix + each).join(' or ')];
		}
	}
}

/** Compares a list's records with the fields that the model declares for them. */
export function judgeFields(endpoint: ListEndpoint, records: IDataObject[]): Verdict {
	if (records.length === 0) return TOO_FEW;
	const remarks = [...remarksOnRecords(recordShapeOf(endpoint), records)];
	const sentence = (kind: Remark, start: string): string[] => {
		const paths = new Set(remarks.flatMap(([each, path]) => (each === kind ? [path] : [])));
		return paths.size > 0 ? [`${start}: ${listOf(paths)}.`] : [];
	};
	const faults = [...sentence('missing', 'Missing'), ...sentence('mistyped', 'Of another type')];
	if (faults.length > 0) return fail(faults.join(' '));
	const [unseen] = sentence('unseen', 'No fault was found, but no record showed what is inside');
	if (unseen) return unknown(`${unseen} Run the check again when the practice has more records.`);
	const empty = sentence('empty', 'Always empty, so of no type yet');
	return pass(['Every field that the nodes read is there.', ...empty].join(' '));
}
