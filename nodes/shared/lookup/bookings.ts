import type { INodeListSearchItems } from 'n8n-workflow';

import type { ListRequest } from '../api/pages';
import { DAY_MS, startWindows, windowMs } from '../api/windows';
import { API } from '../model/api';
import { nameOf } from '../model/people';
import type { Booking } from '../model/records/scheduling';
import { londonTime, timestamp } from '../values/dates';
import { byPatient } from './patientRecords';
import type { Search } from './picker';
import { entry, picker } from './picker';

const endpoint = API.bookings.list;
const YEAR_DAYS = 366;
const OPEN_RECALLS = ['overdue_for_recall', 'awaiting_recall'];
const CANCELED = ['canceled', 'recall_canceled'];

/** From midnight, so that a window is still the same when the editor asks for the next page. */
function inDays(days: number): string {
	return timestamp((Math.floor(Date.now() / DAY_MS) + days) * DAY_MS);
}

function ofPatient(patient_id: string): Array<ListRequest<Booking>> {
	const { windowDaysForPatient } = endpoint;
	const visits = startWindows(inDays(-YEAR_DAYS), inDays(YEAR_DAYS + 1), windowDaysForPatient);
	return [...visits, ...OPEN_RECALLS.map((status) => ({ status }))].map((query) => ({
		endpoint,
		query: { ...query, patient_id },
	}));
}

function ofEveryone(): Array<ListRequest<Booking>> {
	const start_time_to = timestamp(Date.parse(inDays(0)) + windowMs(endpoint.windowDays));
	const query = { start_time_from: inDays(0), start_time_to };
	return [{ endpoint, query }];
}

function daysAway({ start_time, recall_due_date }: Booking): number {
	return Math.abs(Date.parse(start_time ?? recall_due_date ?? '') - Date.now()) / DAY_MS || 0;
}

function entries(booking: Booking, search: Search): INodeListSearchItems[] {
	const { start_time, recall_due_date, patient, clinician, service, status } = booking;
	// The API refuses to cancel a booking twice.
	if (search.typed('operation') === 'cancel' && CANCELED.includes(status ?? '')) return [];
	const when = londonTime(start_time) ?? (recall_due_date && `Recall due ${recall_due_date}`);
	// The editor cuts a long label short, so what could make it the wrong choice comes first.
	const state =
		status !== 'confirmed' &&
		status !== 'awaiting_recall' &&
		status?.replaceAll('_', ' ').toUpperCase();
	return [entry(booking, state, when, nameOf(patient), nameOf(clinician), nameOf(service))];
}

export const bookings = picker('searchBookings', {
	...byPatient({ ofPatient, ofEveryone, order: (a, b) => daysAway(a) - daysAway(b) }),
	entries,
});
