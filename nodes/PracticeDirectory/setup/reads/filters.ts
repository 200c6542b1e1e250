import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../../shared/api/failure';
import { API } from '../../../shared/model/api';
import type { ListEndpoint } from '../../../shared/model/endpoint';
import type { Filter } from '../../../shared/model/filters';
import { OWNERS } from '../../../shared/model/filters';
import type { Verdict } from '../finding';
import { fail, isRefusal, pass, TOO_FEW } from '../finding';
import type { Samples } from './samples';
import { idsOf } from './samples';

const IGNORED = fail('The API listed records that do not have the value asked for.');

/** The filters that the package sends to a list. */
export function filtersOf({ filters = {}, owners = [] }: ListEndpoint): Array<[string, Filter]> {
	const isSent = (name: string): boolean =>
		!(name in OWNERS) || owners.some((each) => each === name);
	return Object.entries(filters).filter(([name]) => isSent(name));
}

/** Real ids from other lists, for a list whose records all have one owner. */
async function otherValues(samples: Samples, name: string): Promise<string[]> {
	const lists: Record<string, ListEndpoint> = {
		patient_id: API.patients.list,
		booking_id: API.bookings.list,
		clinician_id: API.clinicians.list,
		'clinician_ids[]': API.clinicians.list,
		staff_member_id: API.staffMembers.list,
	};
	if (lists[name]) return idsOf(await samples.recordsOf(lists[name]));
	if (name !== 'service_variant_id') return [];
	return (await samples.offers()).map(({ service_variant_id }) => service_variant_id);
}

/**
 * A filter passes once it has been seen both to find a record of the sample and to leave one out.
 * One value shows both where the sample is varied, and otherwise it takes two.
 */
export async function judgeFilter(
	samples: Samples,
	endpoint: ListEndpoint,
	[name, filter]: [string, Filter],
): Promise<Verdict> {
	const { records, ids, query } = await samples.of(endpoint);
	const matching = (value: string): IDataObject[] => records.filter(filter.matching([value]));
	const leavesOut = (value: string): boolean => matching(value).length < records.length;
	const asked = query?.[name];
	if (typeof asked === 'string' && leavesOut(asked)) return IGNORED;

	const values = [...new Set(records.flatMap((record) => filter.examples(record)))];
	const finders = values.filter((value) => matching(value).length > 0);
	const finder = finders.find(leavesOut) ?? finders[0];
	if (finder === undefined) return TOO_FEW;
	const listBy = async (value: string): ReturnType<Samples['read']> =>
		await samples.read(endpoint, { ids, query: { ...query, [name]: value } });

	const found = await settle(async () => await listBy(finder));
	if (isRefusal(found)) return fail('The API refused the filter.');
	if (found instanceof Failure) throw found;
	if (!found.records.every(filter.matching([finder]))) return IGNORED;
	// The model's tests are looser than the API's, so only the value's own record must be there.
	const own = records.filter((record) => filter.examples(record).includes(finder));
	const [ownId] = idsOf(own.filter(filter.matching([finder])));
	const lacksOwn = found.isWhole && ownId !== undefined && !idsOf(found.records).includes(ownId);
	if (found.records.length === 0 || lacksOwn)
		return fail('The API left out a record that has the value asked for.');

	const honoured = pass('The API applies the filter.');
	if (leavesOut(finder)) return honoured;
	const excluder = [...values, ...(await otherValues(samples, name))].find(leavesOut);
	if (excluder === undefined) return TOO_FEW;
	const rest = await settle(async () => await listBy(excluder));
	// The API may refuse a pair that does not go together, such as a clinician and another's variant.
	if (isRefusal(rest)) return TOO_FEW;
	if (rest instanceof Failure) throw rest;
	return rest.records.every(filter.matching([excluder])) ? honoured : IGNORED;
}
