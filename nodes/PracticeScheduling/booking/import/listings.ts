import { DAY_MS } from '../../../shared/api/windows';
import { groupRows } from '../../../shared/jobs/rows/row';
import { parseRangeEnd, parseRangeStart, timestamp } from '../../../shared/values/dates';
import { nameKey } from '../../../shared/values/names';
import type { Span } from '../../../shared/verdicts/diary';
import { clinicDate } from '../../diary';
import type { ListedVisit } from './visits';

/** What a sheet says of one patient, by which a move is told from a further visit. */
export interface Listing {
	/** The sheet's dates. */
	days: Span[];
	/** When the patient's visits in it start. */
	starts: Set<number>;
}

/** The rows to correct have these columns, so that they are judged as their whole sheet was. */
const ORIGINAL = { days: 'Original dates', starts: 'Original visits' };
const MAX_STARTS_COPIED = 200;
const TIMESTAMP = /20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;

/** A row this far from all others has a wrong year, and does not stretch the sheet's dates. */
const LONGEST_GAP_MS = 366 * DAY_MS;

function timesIn(text: string = ''): number[] {
	return (text.match(TIMESTAMP) ?? []).map(Date.parse).filter(Number.isFinite);
}

/** From the first of the sheet's days to the last. */
export function daysOf(visits: ListedVisit[]): Span[] {
	const copied = new Set(visits.map(({ row }) => row.entry.cells[ORIGINAL.days]));
	const times = [...copied, ...visits.map(({ start }) => start)].flatMap(timesIn);
	const spans: Span[] = [];
	for (const start of times.sort((a, b) => a - b)) {
		const last = spans.at(-1);
		if (last && start - last.end <= LONGEST_GAP_MS) last.end = start;
		else spans.push({ start, end: start });
	}
	return spans.map(({ start, end }) => ({
		start: Date.parse(parseRangeStart(clinicDate(timestamp(start)))),
		end: Date.parse(parseRangeEnd(clinicDate(timestamp(end)))),
	}));
}

/** A row whose patient is not found may be one of theirs with a slip in another cell. */
function whoseIs({ row: { values }, patientId }: ListedVisit): string | undefined {
	const name = values.fullName ?? `${values.firstName ?? ''}${values.lastName ?? ''}`;
	return nameKey(name) || patientId;
}

/** The listing of each patient, by their id in lower case. It also goes into each row's copy. */
export function listingsOf(visits: ListedVisit[], days: Span[]): Map<string, Listing> {
	const startsOf = (own: ListedVisit[]): number[] => [
		...new Set(
			own.flatMap(({ row, start }) => [start, row.entry.cells[ORIGINAL.starts]].flatMap(timesIn)),
		),
	];
	const written = (times: number[]): string =>
		times.slice(0, MAX_STARTS_COPIED).map(timestamp).join(' ');
	const dates = written(days.flatMap(({ start, end }) => [start, end]));
	for (const own of groupRows(visits, whoseIs)) {
		// A row that is to be corrected speaks for itself, with the time that it then has.
		const others = own.map((visit) => (visit.row.isOpen ? visit : { ...visit, start: undefined }));
		const context = { [ORIGINAL.days]: dates, [ORIGINAL.starts]: written(startsOf(others)) };
		for (const { row } of own) row.entry.copy.context = context;
	}
	return new Map(
		groupRows(visits, ({ patientId }) => patientId?.toLowerCase()).map((own) => [
			own[0].patientId?.toLowerCase() ?? '',
			{ days, starts: new Set(startsOf(own)) },
		]),
	);
}
