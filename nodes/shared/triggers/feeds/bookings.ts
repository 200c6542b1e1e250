import type { IDataObject } from 'n8n-workflow';

import type { ListRequest } from '../../api/pages';
import { timeWindows } from '../../api/windows';
import { API } from '../../model/api';
import type { Booking } from '../../model/records/scheduling';
import { timestamp } from '../../values/dates';

/** The lists that hold the bookings which start between two times. */
export function bookingsStarting(
	from: number,
	to: number,
	query: IDataObject = {},
): Array<ListRequest<Booking>> {
	const endpoint = API.bookings.list;
	return timeWindows(timestamp(from), timestamp(to), endpoint.windowDays).map(([first, last]) => ({
		endpoint,
		query: { ...query, start_time_from: first, start_time_to: last },
	}));
}

export function changedSince(time: number): IDataObject {
	return { [API.bookings.list.sinceFilter]: timestamp(time) };
}
