import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import type { Sender } from '../../shared/api/client';
import { walkPages } from '../../shared/api/pages';
import { startWindows } from '../../shared/api/windows';
import { API } from '../../shared/model/api';
import { ownerIds } from '../../shared/model/owners';
import type { Patient } from '../../shared/model/records/people';
import type { Booking } from '../../shared/model/records/scheduling';
import { isVisit, recordsDeath } from '../../shared/model/visits';
import { CLINIC_ZONE, timestamp } from '../../shared/values/dates';
import { judgePatient } from '../../shared/verdicts/patient';
import { detailsInRecord } from '../../shared/verdicts/patientDetails';
import { PatientIndex } from '../../shared/verdicts/patientIndex';

export const YEARS_BACK = 5;
const YEARS_AHEAD = 2;
const YEARS_BACK_FOR_DEATHS = 20;

function yearsAgo(years: number): number {
	return DateTime.now().setZone(CLINIC_ZONE).minus({ years }).startOf('day').toMillis();
}

export function startOfHistory(): number {
	return yearsAgo(YEARS_BACK);
}

function windows(from: number, to: number): IDataObject[] {
	return startWindows(timestamp(from), timestamp(to), API.bookings.list.windowDays);
}

/** What the diary says of each patient. It keeps two times for each, and no booking. */
export class History {
	readonly lastVisits = new Map<string, number>();
	readonly nextVisits = new Map<string, number>();
	private readonly dead = new PatientIndex();
	private readonly now = Date.now();
	private readFrom = startOfHistory();

	private constructor(private readonly api: Sender) {}

	static async read(api: Sender): Promise<History> {
		const history = new History(api);
		const end = DateTime.fromMillis(history.now).plus({ years: YEARS_AHEAD }).toMillis();
		// A recall is in no window, and may be the only booking that records a death.
		await history.readAll([...windows(history.readFrom, end), { status: 'recall_canceled' }]);
		return history;
	}

	/** One who has no visit in the diary's years may have died before them. */
	async readEarlierDeaths(unseen: Patient[]): Promise<void> {
		const registered = unseen.reduce(
			(first, { created_at }) => Math.min(first, Date.parse(created_at ?? '') || first),
			this.readFrom,
		);
		const from = Math.max(registered, yearsAgo(YEARS_BACK_FOR_DEATHS));
		if (from >= this.readFrom) return;
		const queries = windows(from, this.readFrom).map((each) => ({ ...each, status: 'canceled' }));
		await this.readAll(queries, (booking) => this.noteDeath(booking));
		this.readFrom = from;
	}

	/** A death may be on another record. To write to the dead is worse than to miss a twin, so a doubt counts. */
	hasDied(patient: Patient): boolean {
		if (this.dead.has(patient.id.toLowerCase())) return true;
		if (!patient.date_of_birth) return false;
		const details = detailsInRecord(patient);
		return this.dead.candidatesFor(details).some((each) => {
			const { verdict, agrees } = judgePatient(details, each);
			return verdict === 'same' || (verdict === 'doubtful' && agrees.includes('dateOfBirth'));
		});
	}

	private async readAll(
		queries: IDataObject[],
		take = (booking: Booking): void => this.add(booking),
	): Promise<void> {
		for (const query of queries) {
			for await (const { records } of walkPages(this.api, { endpoint: API.bookings.list, query }))
				records.forEach(take);
		}
	}

	private noteDeath(booking: Booking): void {
		if (!recordsDeath(booking)) return;
		for (const id of ownerIds(booking, 'patient')) this.dead.add({ ...booking.patient, id });
	}

	private add(booking: Booking): void {
		const { now, lastVisits, nextVisits } = this;
		this.noteDeath(booking);
		// Many practices never mark an arrival, so only a visit marked as missed was not attended.
		if (!isVisit(booking) || booking.status === 'did_not_attend') return;
		const start = Date.parse(booking.start_time ?? '');
		for (const id of ownerIds(booking, 'patient')) {
			if (start <= now) lastVisits.set(id, Math.max(start, lastVisits.get(id) ?? start));
			if (start > now) nextVisits.set(id, Math.min(start, nextVisits.get(id) ?? start));
		}
	}
}
