import type { ApiClient } from '../../../shared/api/client';
import { DAY_MS } from '../../../shared/api/windows';
import { groupRows } from '../../../shared/jobs/rows/row';
import type { Booking } from '../../../shared/model/records/scheduling';
import type { Entry, Obstacle, Span } from '../../../shared/verdicts/diary';
import { Diary, obstacleTo, workingStarts } from '../../../shared/verdicts/diary';
import { bookingEntries } from '../../guard/entries';
import { LONGEST_READING_MS, readAgenda, readEntries } from '../../guard/readDiary';
import { inTheWay, offer } from '../../guard/wording';
import type { DiaryRow } from './visits';

export interface RowVisit {
	row: DiaryRow;
	entry: Entry;
}

/** How far from a refused row's time free ones are looked for. */
const NEARBY_MS = 5 * DAY_MS;

/** A sheet with more clashes is wrong as a whole, and looking for free times would only slow it. */
const MAX_ROWS_WITH_TIMES = 200;

/** A report is read by people who have only a form, so it does not say where the editor has this. */
const SKIP_OPTION = "switch on 'Skip Diary Checks'";

const BETWEEN_ROWS = {
	sameService: 'The patient has this service on the same day in',
	patientBusy: 'The patient has an overlapping visit in',
	clinicianBusy: 'The clinician has an overlapping visit in',
};

function around(first: Span, last: Span = first): Span {
	return { start: first.start - NEARBY_MS, end: last.start + NEARBY_MS };
}

/** Only the stretches of each clinician's diary that the sheet has visits in. */
async function readAgendas(api: ApiClient, visits: Entry[]): Promise<Entry[]> {
	const stretchOf = ({ clinicianId, start }: Entry): string | undefined =>
		clinicianId && `${clinicianId} ${Math.floor(start / (LONGEST_READING_MS - 2 * NEARBY_MS))}`;
	const inOrder = [...visits].sort((a, b) => a.start - b.start);
	const agendas: Entry[][] = [];
	for (const [first, ...others] of groupRows(inOrder, stretchOf)) {
		agendas.push(await readAgenda(api, first.clinicianId ?? '', around(first, others.at(-1))));
	}
	return agendas.flat();
}

/** With a diary, it names the nearest free times. */
function problem(
	visit: Entry,
	diary: Diary | undefined,
	{ kind }: Obstacle,
	found: string,
): string {
	if (kind === 'noClinician') return `${found}. Give it one, or ${SKIP_OPTION}.`;
	const times = diary ? [offer(visit, diary, workingStarts(visit, diary, around(visit)))] : [];
	return [found, ...times, `To book it all the same, ${SKIP_OPTION}.`].join('. ');
}

/** Ends the rows that the diary has no room for. Of two that clash, neither is known to be right. */
export async function endClashes(
	api: ApiClient,
	visits: RowVisit[],
	bookings: Booking[],
): Promise<void> {
	const agendas = await readAgendas(
		api,
		visits.map(({ entry }) => entry),
	);
	const diary = new Diary([...bookings.flatMap((booking) => bookingEntries(booking)), ...agendas]);
	const withDiary = visits.map(({ entry }) => obstacleTo(entry, diary));
	const rivals = visits.filter(({ entry }, at) => !withDiary[at] && entry.end > entry.start);
	const rowsById = new Map(rivals.map(({ row, entry }) => [entry.id, row]));
	for (const { entry } of rivals) diary.put(entry);

	let refused = 0;
	visits.forEach(({ row, entry }, at) => {
		const obstacle = withDiary[at] ?? obstacleTo(entry, diary);
		if (!obstacle) return;
		const { kind } = obstacle;
		const rival = rowsById.get(obstacle.entry?.id ?? '')?.nameFor(row);
		const isRows = rival && kind !== 'leave' && kind !== 'noClinician';
		const found = isRows ? `${BETWEEN_ROWS[kind]} ${rival}` : inTheWay(obstacle);
		row.end(
			kind === 'noClinician' ? 'rejected' : 'conflict',
			problem(entry, ++refused <= MAX_ROWS_WITH_TIMES ? diary : undefined, obstacle, found),
		);
	});
}

/** For a row's last check. `own` are its patient's bookings, as they have just been read. */
export async function endIfNewClash(
	api: ApiClient,
	{ row, entry }: RowVisit,
	own: Booking[],
): Promise<void> {
	const agenda = await readAgenda(api, entry.clinicianId ?? '', entry);
	const diary = new Diary([...agenda, ...own.flatMap((booking) => bookingEntries(booking))]);
	const obstacle = obstacleTo(entry, diary);
	if (!obstacle) return;
	const nearby = new Diary(await readEntries(api, entry, around(entry)));
	row.end('conflict', problem(entry, nearby, obstacle, inTheWay(obstacle)));
}
