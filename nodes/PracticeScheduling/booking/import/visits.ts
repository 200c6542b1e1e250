import { DAY_MS } from '../../../shared/api/windows';
import type { ImportRow } from '../../../shared/jobs/rows/row';

import type { Offer } from '../../../shared/lookup/variants';

import { isLondon, joinMoments } from '../../../shared/sheets/timeColumns';
import { appointmentTimeIn } from '../../../shared/values/dates';
import { InvalidValue } from '../../../shared/values/invalidValue';
import { later, MINUTE_MS } from '../../diary';
import { LONGEST_VISIT_DAYS } from '../../guard/entries';
import type { DiaryValues } from './layout';
import type { PracticeNames } from './names';

export type DiaryRow = ImportRow<DiaryValues>;

/** What a row asks for, as far as it could be read. */
export interface ListedVisit {
	row: DiaryRow;
	patientId?: string;
	start?: string;
	end?: string;
	offer?: Offer;
	clinicianId?: string;
	locationId?: string;
}

function endOf(
	{ date, time, endTime, minutes, zone }: Partial<DiaryValues>,
	start: string,
): string | undefined {
	// A day alone says no more than the start does.
	if (!endTime?.clock) return later(start, (minutes ?? 0) * MINUTE_MS);
	const day = { day: endTime.day ?? date?.day ?? time?.day, zone: time?.zone ?? date?.zone };
	const end = appointmentTimeIn(...joinMoments(day, endTime, zone));
	const days = (Date.parse(end) - Date.parse(start)) / DAY_MS;
	if (days > 0 && days <= LONGEST_VISIT_DAYS) return end;
	throw new InvalidValue(
		days > 0 ? `is more than ${LONGEST_VISIT_DAYS} days after the start` : 'is not after the start',
		'Correct it, or leave it empty.',
	);
}

function startOf({ date, time, zone, patientZone, isAfternoon }: Partial<DiaryValues>): string {
	if (isAfternoon && (time?.clock ?? date?.clock ?? '12') < '12')
		throw new InvalidValue('is before noon, but its row says PM', 'Write it like 19:30.');
	const [text, stated] = joinMoments(date, time, zone);
	const start = appointmentTimeIn(text, stated);
	// Some schedulers write every time in the practice's zone, and others in the patient's.
	if (
		stated ||
		!patientZone ||
		isLondon(patientZone) ||
		start === appointmentTimeIn(text, 'UTC-12')
	)
		return start;
	throw new InvalidValue(
		"may be in London's time or in the patient's",
		"Write it in London time, and empty the patient's time zone.",
	);
}

/** What the row says of the visit, in whichever of its columns. */
export function statusOf({ values }: DiaryRow): string | undefined {
	if (values.isCanceled || values.isDeceased) return 'canceled';
	return values.isMissed && values.status !== 'canceled' ? 'did_not_attend' : values.status;
}

export function readTimes(row: DiaryRow): Pick<ListedVisit, 'start' | 'end'> {
	if (!row.canRead('date', 'time', 'zone')) return {};
	const start = row.attempt('The start', () => startOf(row.values));
	return { start, end: start && row.attempt('The end', () => endOf(row.values, start)) };
}

export async function readVisit(
	names: PracticeNames,
	row: DiaryRow,
	patientId?: string,
): Promise<ListedVisit> {
	const times = readTimes(row);
	const clinician = await names.find(row, 'clinician');
	const location = await names.find(row, 'location');
	const who = { clinicianId: clinician?.id, locationId: location?.id };
	if (!row.values.service && row.canRead('service')) row.end('rejected', 'The service is empty.');
	const offer = await names.find(row, 'service', who);
	return { row, patientId, ...times, ...who, offer };
}
