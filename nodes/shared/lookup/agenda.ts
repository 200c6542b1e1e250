import type { ListRequest } from '../api/pages';
import { dayWindows } from '../api/windows';
import { API } from '../model/api';
import type { AgendaItem } from '../model/records/scheduling';

/** The requests that cover one clinician's agenda, with both days included. */
export function agendaRequests(
	clinicianId: string,
	firstDay: string,
	lastDay: string,
): Array<ListRequest<AgendaItem>> {
	const endpoint = API.agenda.list;
	return dayWindows(firstDay, lastDay, endpoint.windowDays).map(([start_date, end_date]) => ({
		endpoint,
		query: { 'clinician_ids[]': clinicianId, start_date, end_date },
	}));
}
