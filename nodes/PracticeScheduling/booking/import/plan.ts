import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../../../shared/api/client';
import { readLists } from '../../../shared/api/pages';
import { DAY_MS } from '../../../shared/api/windows';
import { rivalWrites } from '../../../shared/jobs/rivals';
import { identifyPatients } from '../../../shared/jobs/rows/patients';
import type { Group } from '../../../shared/jobs/rows/row';
import { endAsConflict, groupRows, ImportRow, indexRows } from '../../../shared/jobs/rows/row';
import type { PlannedWrite } from '../../../shared/jobs/rows/writes';
import { API } from '../../../shared/model/api';
import { ownerIds } from '../../../shared/model/owners';
import type { Booking } from '../../../shared/model/records/scheduling';
import { londonTime, timestamp } from '../../../shared/values/dates';
import { textToHtml } from '../../../shared/values/text';
import type { Entry } from '../../../shared/verdicts/diary';
import { clinicDate } from '../../diary';
import { spanOf, wantedEntry } from '../../guard/entries';
import { diaryLocks } from '../../guard/lock';
import { readOwnBookings } from '../../guard/readDiary';
import { isVisit } from '../choices';
import type { Visit } from '../variants';
import { fromVariant, remoteByVariant } from '../variants';
import { endClashes, endIfNewClash } from './clashes';
import type { DiaryRow, ListedVisit } from './visits';
import { readTimes, readVisit } from './visits';

/** `same` are one patient's visits at one time. */
function endRepeats(same: Group<ListedVisit>): void {
	const [first, ...repeats] = same;
	const kindOf = ({ offer, clinicianId, locationId }: ListedVisit): string =>
		[offer?.id, clinicianId, locationId].join();
	if (groupRows(same, kindOf).length > 1) {
		endAsConflict(same, (other) => `The patient has another visit at that time in ${other}.`);
	} else {
		for (const { row } of repeats) row.end('skipped', `The row repeats ${first.row.nameFor(row)}.`);
	}
}

/** Each patient's bookings. Only the stretches of the diary around the sheet's visits are read. */
async function bookedAround(
	api: ApiClient,
	visits: ListedVisit[],
): Promise<Map<string, Booking[]>> {
	const endpoint = API.bookings.list;
	const starts = visits.map(({ start }) => Date.parse(start ?? '')).sort((a, b) => a - b);
	// With a day on either side, a stretch is the longest that one request may cover.
	const stretchOf = (start: number): string =>
		String(Math.floor(start / ((endpoint.windowDays - 2) * DAY_MS)));
	const requests = groupRows(starts, stretchOf).map((within) => ({
		endpoint,
		query: {
			start_time_from: timestamp(within[0] - DAY_MS),
			start_time_to: timestamp((within.at(-1) ?? within[0]) + DAY_MS),
		},
	}));
	return indexRows(await readLists(api, requests), (booking) => ownerIds(booking, 'patient')[0]);
}

function differences(
	{ row, offer, clinicianId, locationId, end }: ListedVisit,
	booking: Booking,
): string[] {
	const pairs = {
		service: [offer?.service.id, booking.service?.id],
		clinician: [clinicianId, booking.clinician?.id],
		location: [locationId, booking.location?.id],
		status: [row.values.status, booking.status],
		end: [Date.parse(end ?? ''), Date.parse(booking.end_time ?? '')],
	};
	return Object.entries(pairs)
		.filter(([, [wanted, booked]]) => wanted && booked && wanted !== booked)
		.map(([what]) => `The visit is already booked with another ${what}, and is left as it is.`);
}

function endIfBooked(visit: ListedVisit, bookings: Booking[]): void {
	const booking = bookings.find(({ status }) => status !== 'canceled') ?? bookings[0];
	if (!booking) return;
	visit.row.ids.booking_id = booking.id;
	if (booking.status !== 'canceled') visit.row.end('found', ...differences(visit, booking));
	else
		visit.row.end(
			'conflict',
			'This visit was booked and then canceled. If it is to go ahead, book it by hand.',
		);
}

/** A time that was corrected, in the sheet or in the diary, must not leave two visits. */
function endIfMoved(
	{ row, start = '', offer }: ListedVisit,
	bookings: Booking[],
	isUnlisted: (booking: Booking) => boolean,
): void {
	const moved = bookings.find(
		(booking) =>
			isVisit(booking) &&
			booking.service?.id === offer?.service.id &&
			clinicDate(booking.start_time ?? '') === clinicDate(start) &&
			isUnlisted(booking),
	);
	if (!moved) return;
	row.end(
		'conflict',
		`The patient is already booked for this service on ${londonTime(moved.start_time)}. Move that visit, or book this one by hand.`,
	);
}

function isAt(start: string | undefined, { start_time }: Booking): boolean {
	return Date.parse(start ?? '') === Date.parse(start_time ?? '');
}

/** `listed` and `bookings` are all those of the visit's patient. */
function compareWithDiary(visit: ListedVisit, listed: ListedVisit[], bookings: Booking[]): void {
	endIfBooked(
		visit,
		bookings.filter((booking) => isAt(visit.start, booking)),
	);
	const isUnlisted = (booking: Booking): boolean =>
		!listed.some(({ start }) => isAt(start, booking));
	if (visit.row.isOpen) endIfMoved(visit, bookings, isUnlisted);
}

/** An import cancels nothing, so it says where the diary still expects the patient. */
function endCanceled(
	{ row, start }: ListedVisit,
	bookings: Booking[] = [],
	wanted: ListedVisit[] = [],
): void {
	const booking = bookings.find((each) => each.status !== 'canceled' && isAt(start, each));
	if (!booking || wanted.some((visit) => isAt(visit.start, booking))) {
		row.end('skipped', 'The visit is canceled.');
		return;
	}
	row.ids.booking_id = booking.id;
	row.end('conflict', 'The visit is canceled in the sheet, but still booked. Cancel it by hand.');
}

async function visitOf(api: ApiClient, listed: ListedVisit): Promise<Visit> {
	const { row, patientId, start, end, offer, clinicianId, locationId } = listed;
	const given = {
		patient_id: patientId,
		status: row.values.status,
		service_variant_id: offer?.id,
		clinician_id: clinicianId,
		location_id: locationId,
		start_time: start,
		end_time: end,
	};
	const visit = { ...given, ...(await remoteByVariant(api, given)) };
	return { ...visit, ...(await fromVariant(api, visit)) };
}

interface PlannedVisit {
	listed: ListedVisit;
	/** All of its patient's visits in the sheet. */
	others: ListedVisit[];
	visit: Visit;
	/** Absent where the diary is not checked. */
	entry?: Entry;
}

/** A long import sends its last row long after it read the diary, in which staff book too. */
async function checkAgain(api: ApiClient, planned: PlannedVisit, readAt: number): Promise<void> {
	const { listed, others, visit, entry } = planned;
	const { row, patientId = '' } = listed;
	if (!entry) {
		const rivals = await rivalWrites(api, diaryLocks({ patient_id: patientId }), readAt);
		if (rivals.length === 0) return;
	}
	const own = await readOwnBookings(api, patientId, spanOf(visit));
	compareWithDiary(listed, others, own);
	if (entry && row.isOpen) await endIfNewClash(api, { row, entry }, own);
}

function planCreate(
	api: ApiClient,
	planned: PlannedVisit,
	shared: IDataObject,
	readAt: number,
): PlannedWrite<Booking> {
	const {
		listed: { row },
		visit,
	} = planned;
	const { notes } = row.values;
	const body = { ...shared, ...visit, information_for_staff_members: notes && textToHtml(notes) };
	return {
		endpoint: API.bookings.create,
		outcome: 'created',
		records: [{ body, locks: diaryLocks(visit), rows: [row] }],
		lastCheck: async () => await checkAgain(api, planned, readAt),
		finish({ body: { id } }) {
			row.ids.booking_id = id;
		},
	};
}

/** `shared` holds the fields that every booking gets. */
export async function planBookings(
	api: ApiClient,
	rows: DiaryRow[],
	shared: IDataObject,
	{ allowPast = false, skipDiaryChecks = false },
): Promise<PlannedWrite[]> {
	const wanted = rows.filter(({ values }) => values.status !== 'canceled');
	// What a canceled row lacks is no problem, so it is read through a copy that nobody sees.
	const canceled = rows
		.filter(({ values }) => values.status === 'canceled')
		.map((row) => ({ row, copy: new ImportRow(row.entry) }));
	const sought = [...wanted, ...canceled.map(({ copy }) => copy)];
	const patients = await identifyPatients(api, sought, { identifiers: 1 });
	const visits: ListedVisit[] = [];
	for (const row of wanted) visits.push(await readVisit(api, row, patients.get(row)?.id));
	const calledOff = canceled.map(({ row, copy }): ListedVisit => ({
		row,
		patientId: patients.get(copy)?.id,
		start: readTimes(copy).start,
	}));

	const open = (): ListedVisit[] => visits.filter(({ row }) => row.isOpen);
	groupRows(open(), ({ patientId, start }) => `${patientId} ${start}`).forEach(endRepeats);
	const readAt = Date.now();
	const booked = await bookedAround(api, [...open(), ...calledOff.filter(({ start }) => start)]);
	const byPatient = indexRows(visits, ({ patientId }) => patientId?.toLowerCase());
	for (const [id, own] of byPatient) {
		for (const visit of own)
			if (visit.row.isOpen) compareWithDiary(visit, own, booked.get(id) ?? []);
	}
	for (const visit of calledOff) {
		const id = visit.patientId?.toLowerCase() ?? '';
		endCanceled(visit, booked.get(id), byPatient.get(id));
	}
	for (const { row, start } of open()) {
		if (allowPast || Date.parse(start ?? '') >= Date.now()) continue;
		row.end(
			'rejected',
			"The start is in the past. Check the date, or switch on 'Allow Past Start'.",
		);
	}
	const planned = await Promise.all(
		open().map(async (listed, at): Promise<PlannedVisit> => {
			const visit = await visitOf(api, listed);
			return {
				listed,
				others: byPatient.get(listed.patientId?.toLowerCase() ?? '') ?? [],
				visit,
				entry: skipDiaryChecks ? undefined : wantedEntry(`row ${at}`, visit),
			};
		}),
	);
	const checked = planned.flatMap(({ listed: { row }, entry }) => (entry ? [{ row, entry }] : []));
	await endClashes(api, checked, [...booked.values()].flat());
	return planned
		.filter(({ listed }) => listed.row.isOpen)
		.map((each) => planCreate(api, each, shared, readAt));
}
