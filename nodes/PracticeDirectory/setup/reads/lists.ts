import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../../shared/api/failure';
import { walkPages } from '../../../shared/api/pages';
import { dayWindows, startWindows } from '../../../shared/api/windows';
import { API } from '../../../shared/model/api';
import type { ListEndpoint } from '../../../shared/model/endpoint';
import { memberPatientId } from '../../../shared/model/owners';
import { listMember } from '../../../shared/model/records/people';
import type { Verdict } from '../finding';
import { fail, isRefusal, listOf, pass, TOO_FEW, unknown } from '../finding';
import type { Samples } from './samples';
import { dayIn, idsOf, LISTS, SAMPLE_SIZE, timeIn } from './samples';

const FIRST_PAGE = 2;
/** Fewer are too often in order by chance. */
const ENOUGH_FOR_ORDER = 5;

/** Reads the start of a list again in two pages, in the way that every node does. */
export async function judgePaging(samples: Samples): Promise<Verdict> {
	for (const endpoint of [API.patients.list, API.services.list, API.clinicians.list]) {
		const expected = idsOf(await samples.recordsOf(endpoint));
		if (expected.length <= FIRST_PAGE) continue;
		const pages: unknown[][] = [];
		const failure = await settle(async () => {
			for await (const { records } of walkPages<unknown>(samples.api, { endpoint }, FIRST_PAGE))
				if (pages.push(records) === 2) break;
		});
		if (failure?.kind === 'malformed') return fail('The second page could not be reached.');
		if (failure) throw failure;
		const seen = idsOf(pages.flat());
		if (!expected.every((id) => seen.includes(id)))
			return fail('A record was on neither of two pages that should have held it.');
		const isCut = !(await samples.of(endpoint)).isWhole && expected.length < SAMPLE_SIZE;
		const note = ' Pages are shorter than asked for, so long lists and triggers take longer.';
		return pass(`Two pages held the same records as one.${isCut ? note : ''}`);
	}
	return TOO_FEW;
}

function orderOf(records: IDataObject[], key: string): string | undefined {
	const times = records.map((record) => Date.parse(record[key] as string)).filter(Boolean);
	const goes = (sign: number): boolean =>
		times.every((time, at) => sign * (time - (times[at - 1] ?? time)) >= 0);
	if (!goes(1) && !goes(-1)) return 'In no order';
	if (new Set(times).size < ENOUGH_FOR_ORDER) return undefined;
	return goes(1) ? 'Oldest first' : 'Newest first';
}

export async function judgeOrder(samples: Samples): Promise<Verdict> {
	const byStart = orderOf((await samples.of(API.bookings.list)).records, 'start_time');
	if (byStart && byStart !== 'Oldest first') return fail('Bookings are not listed by their start.');
	const names = new Map<string, string[]>();
	for (const [name, endpoint] of LISTS.filter(([, each]) => each !== API.bookings.list)) {
		const order = orderOf(await samples.recordsOf(endpoint), 'created_at');
		if (order) names.set(order, [...(names.get(order) ?? []), name]);
	}
	const others = [...names].map(([order, lists]) => ` ${order}: ${listOf(lists)}.`).join('');
	if (!byStart) return unknown(TOO_FEW.found + others);
	return pass(`Bookings are listed by their start, and any order suits the other lists.${others}`);
}

/** The longest range that the nodes ever ask for at once. */
export async function judgeWindow(
	samples: Samples,
	endpoint: ListEndpoint,
	days: number,
	isForPatient = false,
): Promise<Verdict> {
	const { query, isUnasked } = await samples.of(endpoint);
	const [patient_id] = isForPatient ? await samples.patientIds() : [];
	if (isUnasked || (isForPatient && !patient_id)) return TOO_FEW;
	const [[start_date, end_date] = []] = dayWindows(dayIn(0), dayIn(days), days);
	const [starts] = startWindows(timeIn(0), timeIn(days), days);
	const range = query?.start_date ? { start_date, end_date } : starts;
	const longest = { query: { ...query, ...range, patient_id } };
	const reply = await settle(async () => await samples.read(endpoint, longest, 1));
	if (isRefusal(reply)) return fail(`The API refused a range of ${days} days.`);
	if (reply instanceof Failure) throw reply;
	return pass(`The API takes a range of ${days} days.`);
}

/** A list that cannot be read at all fails, unless a scope or its revision is the reason. */
export function unlistable({ mayBeAbsent }: ListEndpoint, failure: Failure): Verdict {
	const isAbsent = failure.status === 404 || failure.status === 405;
	if (isAbsent && mayBeAbsent)
		return unknown("This practice's API has no such list. See the items named 'Later revision'.");
	if (isAbsent || isRefusal(failure))
		return fail(`The API did not give the list (HTTP ${failure.status}).`);
	if (failure.kind === 'malformed') return fail('The reply was not in the form of a list.');
	throw failure;
}

export async function judgeOwners(samples: Samples, endpoint: ListEndpoint): Promise<Verdict> {
	const { records } = await samples.of(endpoint);
	const patient = endpoint.filters?.patient_id;
	if (records.length === 0 || !patient) return TOO_FEW;
	// Only a record that says nothing of its patient agrees with an id that nobody has.
	return records.some(patient.matching(['nobody']))
		? fail('A record does not say whose it is.')
		: pass('Each record says whose it is.');
}

/** A member that names no patient is taken to be the patient, which only reading them can confirm. */
export async function judgeMemberFields(samples: Samples, verdict: Verdict): Promise<Verdict> {
	const { records } = await samples.of(API.listMembers.list);
	const members = records.flatMap((record) => listMember(record) ?? []);
	const unnamed = members.find((member) => memberPatientId(member) === member.id);
	if (!unnamed) return verdict;
	const request = { endpoint: API.patients.get, ids: { patient_id: unnamed.id } };
	const reply = await settle(async () => await samples.api.send(request));
	if (!(reply instanceof Failure)) return verdict;
	if (reply.status === 404) return fail('Missing: patient_id or patient.');
	throw reply;
}
