import type { IDataObject } from 'n8n-workflow';

import type { ListRequest } from '../../api/pages';
import { BOOKING_WINDOW_DAYS, timestamp, timeWindows } from '../../api/windows';

export const BOOKINGS: ListRequest = { path: '/v1/bookings', scope: 'bookings.read' };

/** The lists that hold the bookings which start between two times. */
export function bookingsStarting(from: number, to: number, query: IDataObject = {}): ListRequest[] {
	return timeWindows(timestamp(from), timestamp(to), BOOKING_WINDOW_DAYS).map(([first, last]) => ({
		...BOOKINGS,
		query: { ...query, start_time_from: first, start_time_to: last },
	}));
}
