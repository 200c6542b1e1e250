import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../../../shared/api/client';

import { rivalWrites } from '../../../shared/jobs/rivals';
import { identifyPatients } from '../../../shared/jobs/rows/patients';
import type { Group } from '../../../shared/jobs/rows/row';
import { endAsConflict, groupRows, indexRows } from '../../../shared/jobs/rows/row';
import type { PlannedWrite } from '../../../shared/jobs/rows/writes';
import { API } from '../../../shared/model/api';

import type { Booking } from '../../../shared/model/records/scheduling';

import { textToHtml } from '../../../shared/values/text';
import type { Entry } from '../../../shared/verdicts/diary';

import { spanOf, wantedEntry } from '../../guard/entries';
import { diaryLocks } from '../../guard/lock';
import { readOwnBookings } from '../../guard/readDiary';

import type { Visit } from '../variants';
import { fromVariant, remoteByVariant } from '../variants';
import { bookedAround, compareWithDiary, endCanceled } from './booked';
import { endClashes, endIfNewClash } from './clashes';
import type { Listing } from './listings';
import { daysOf, listingsOf } from './listings';
import type { OtherNames } from './names';
import { PracticeNames } from './names';
import type { DiaryRow, ListedVisit } from './visits';
import { readTimes, readVisit, statusOf } from './visits';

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

async function visitOf(api: ApiClient, listed: ListedVisit): Promise<Visit> {
	const { row, patientId, start, end, offer, clinicianId, locationId } = listed;
	const given = {
		patient_id: patientId,
		status: statusOf(row),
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
	listing: Listing;
	visit: Visit;
	/** Absent where the diary is not checked. */
	entry?: Entry;
}

/** A long import sends its last row long after it read the diary, in which staff book too. */
async function checkAgain(api: ApiClient, planned: PlannedVisit, readAt: number): Promise<void> {
	const { listed, listing, visit, entry } = planned;
	const { row, patientId = '' } = listed;
	if (!entry) {
		const rivals = await rivalWrites(api, diaryLocks({ patient_id: patientId }), readAt);
		if (rivals.length === 0) return;
	}
	const own = await readOwnBookings(api, patientId, spanOf(visit));
	compareWithDiary([listed], listing, own);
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
	{
		allowPast,
		skipDiaryChecks,
		otherNames,
	}: { allowPast?: boolean; skipDiaryChecks?: boolean; otherNames?: OtherNames },
): Promise<PlannedWrite[]> {
	const wanted = rows.filter((row) => statusOf(row) !== 'canceled');
	const canceled = rows
		.filter((row) => statusOf(row) === 'canceled')
		.map((row) => ({ row, copy: row.scratchCopy() }));
	const sought = [...wanted, ...canceled.map(({ copy }) => copy)];
	const patients = await identifyPatients(api, sought, { identifiers: 1 });
	const visits: ListedVisit[] = [];
	const names = new PracticeNames(api, otherNames);
	for (const row of wanted) visits.push(await readVisit(names, row, patients.get(row)?.id));
	const calledOff = canceled.map(({ row, copy }): ListedVisit => ({
		row,
		patientId: patients.get(copy)?.id,
		start: readTimes(copy).start,
	}));

	const open = (): ListedVisit[] => visits.filter(({ row }) => row.isOpen);
	groupRows(open(), ({ patientId, start }) => `${patientId} ${start}`).forEach(endRepeats);
	const readAt = Date.now();
	const days = daysOf([...visits, ...calledOff]);
	const booked = await bookedAround(api, days);
	const listings = listingsOf(visits, days);
	const listingOf = (id: string): Listing => listings.get(id) ?? { days, starts: new Set() };
	for (const [id, own] of indexRows(visits, ({ patientId }) => patientId?.toLowerCase()))
		compareWithDiary(own, listingOf(id), booked.get(id) ?? []);
	for (const visit of calledOff) {
		const id = visit.patientId?.toLowerCase() ?? '';
		endCanceled(visit, booked.get(id), listings.get(id));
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
				listing: listingOf(listed.patientId?.toLowerCase() ?? ''),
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
