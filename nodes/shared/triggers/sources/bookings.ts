import type { IDataObject } from 'n8n-workflow';

import type { ListRequest } from '../../api/pages';
import { startWindows, windowMs } from '../../api/windows';
import { API } from '../../model/api';
import type { Booking } from '../../model/records/scheduling';
import { timestamp } from '../../values/dates';

/** The longest span of starts that one request covers. */
export const WINDOW_MS = windowMs(API.bookings.list.windowDays);

/** The lists that hold the bookings which start between two times. */
export function bookingsStarting(
	from: number,
	to: number,
	query: IDataObject = {},
): Array<ListRequest<Booking>> {
	const endpoint = API.bookings.list;
	return startWindows(timestamp(from), timestamp(to), endpoint.windowDays).map((window) => ({
		endpoint,
		query: { ...query, ...window },
	}));
}

export function changedSince(time: number): IDataObject {
	return { [API.bookings.list.sinceFilter]: timestamp(time) };
}
