import type { Sender } from '../../shared/api/client';
import { indexRows } from '../../shared/jobs/rows/row';
import { listOnce } from '../../shared/lookup/listing';
import { API } from '../../shared/model/api';
import { nameOf } from '../../shared/model/people';
import { londonToday } from '../../shared/values/dates';
import { booksOf } from './books';
import type { DiaryTime, Visit } from './diary';
import { readDiaryTime, readVisits } from './diary';
import { sumOf } from './lists';
import type { Money } from './money';
import { moneyOf } from './money';
import type { Period } from './period';

/** What one clinician, or the whole practice, did in the period. */
export interface Work extends DiaryTime {
	visits: Visit[];
	noShows: number;
	/** A rate is from 0 to 1, or null where there is nothing to divide by. */
	noShowRate: number | null;
	utilization: number | null;
}

export interface ClinicianWork extends Work {
	/** Null for the visits and invoices that name no clinician. */
	id: string | null;
	name: string | null;
}

export interface Figures {
	practiceName: string | null;
	period: Period;
	today: string;
	practice: Work;
	clinicians: ClinicianWork[];
	money: [own: Money, ...others: Money[]];
}

const NO_TIME: DiaryTime = { open: 0, booked: 0 };

function workOf(visits: Visit[], { open, booked }: DiaryTime, now: number): Work {
	const noShows = visits.filter(({ isNoShow }) => isNoShow).length;
	// A visit that is still to come could not have been missed yet.
	const due = visits.filter(({ start, isNoShow }) => isNoShow || start <= now).length;
	const noShowRate = due > 0 ? noShows / due : null;
	return {
		visits,
		open,
		booked,
		noShows,
		noShowRate,
		utilization: open > 0 ? booked / open : null,
	};
}

function byName(a: ClinicianWork, b: ClinicianWork): number {
	const rank = ({ id, name }: ClinicianWork): number => Number(!id) + Number(!name);
	return rank(a) - rank(b) || (a.name ?? '').localeCompare(b.name ?? '', 'en');
}

export async function gatherFigures(api: Sender, period: Period): Promise<Figures> {
	const [now, today] = [Date.now(), londonToday()];
	const listed = await listOnce(api, API.clinicians.list);
	const visits = await readVisits(api, period);
	const visitsBy = indexRows(visits, ({ clinicianId }) => clinicianId);

	const clinicians = new Map<string | null, ClinicianWork>();
	for (const clinician of listed) {
		const { id } = clinician;
		const own = visitsBy.get(id) ?? [];
		const time = await readDiaryTime(api, id, period, own);
		clinicians.set(id, { id, name: nameOf(clinician), ...workOf(own, time, now) });
	}

	const books = await booksOf(api);
	const money = moneyOf(books, period, today);
	// Someone who has left the practice may still have visits and invoices, but has no agenda.
	for (const id of [visitsBy, ...money.map((each) => each.invoicedBy)].flatMap((by) => [
		...by.keys(),
	])) {
		if (clinicians.has(id)) continue;
		const own = visitsBy.get(id) ?? [];
		clinicians.set(id, { id, name: own[0]?.clinicianName ?? null, ...workOf(own, NO_TIME, now) });
	}

	const all = [...clinicians.values()].sort(byName);
	const time = { open: sumOf(all, ({ open }) => open), booked: sumOf(all, ({ booked }) => booked) };
	const practice = workOf(visits, time, now);
	return { practiceName: books.practiceName, period, today, practice, clinicians: all, money };
}
