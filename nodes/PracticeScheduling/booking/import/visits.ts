import type { ApiClient } from '../../../shared/api/client';
import { DAY_MS } from '../../../shared/api/windows';
import type { ImportRow } from '../../../shared/jobs/rows/row';
import { clinicianNamed, locationNamed } from '../../../shared/lookup/directory';
import type { Offer } from '../../../shared/lookup/variants';
import { variantNamed } from '../../../shared/lookup/variants';
import { problemOf } from '../../../shared/sheets/entries';
import { joinMoments } from '../../../shared/sheets/timeColumns';
import { parseAppointmentTime } from '../../../shared/values/dates';
import { InvalidValue } from '../../../shared/values/invalidValue';
import { later, MINUTE_MS } from '../../diary';
import { LONGEST_VISIT_DAYS } from '../../guard/entries';
import type { DiaryValues } from './layout';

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
	{ date, time, endTime, minutes }: Partial<DiaryValues>,
	start: string,
): string | undefined {
	if (!endTime) return later(start, (minutes ?? 0) * MINUTE_MS);
	const end = parseAppointmentTime(
		joinMoments({ day: endTime.day ?? date?.day ?? time?.day }, endTime),
	);
	const days = (Date.parse(end) - Date.parse(start)) / DAY_MS;
	if (days > 0 && days <= LONGEST_VISIT_DAYS) return end;
	throw new InvalidValue(
		days > 0 ? `is more than ${LONGEST_VISIT_DAYS} days after the start` : 'is not after the start',
		'Correct it, or leave it empty.',
	);
}

export function readTimes(row: DiaryRow): Pick<ListedVisit, 'start' | 'end'> {
	if (!row.canRead('date', 'time')) return {};
	const { date, time } = row.values;
	const start = row.attempt('The start', () => parseAppointmentTime(joinMoments(date, time)));
	return { start, end: start && row.attempt('The end', () => endOf(row.values, start)) };
}

async function named<R>(
	row: DiaryRow,
	field: 'clinician' | 'location' | 'service',
	find: (name: string) => Promise<R>,
): Promise<R | undefined> {
	const name = row.values[field];
	if (!name) return undefined;
	return await find(name).catch((error: unknown) => {
		row.end('rejected', problemOf(`The ${field}`, error));
		return undefined;
	});
}

export async function readVisit(
	api: ApiClient,
	row: DiaryRow,
	patientId?: string,
): Promise<ListedVisit> {
	const times = readTimes(row);
	const clinician = await named(row, 'clinician', async (name) => await clinicianNamed(api, name));
	const location = await named(row, 'location', async (name) => await locationNamed(api, name));
	const who = { clinicianId: clinician?.id, locationId: location?.id };
	if (!row.values.service && row.canRead('service')) row.end('rejected', 'The service is empty.');
	const offer = await named(row, 'service', async (name) => await variantNamed(api, name, who));
	return { row, patientId, ...times, ...who, offer };
}
