import type { IDataObject } from 'n8n-workflow';

import { checkNotBefore } from '../../shared/actions/checks';
import { getMany } from '../../shared/actions/get';
import { Failure } from '../../shared/api/failure';
import { startWindows } from '../../shared/api/windows';
import { filters, listOptions, paging, simplify } from '../../shared/fields/common';
import { fields, required } from '../../shared/fields/field';
import { clinicianId, patientId } from '../../shared/fields/locators';
import { rangeEnd, rangeStart } from '../../shared/fields/ranges';
import type { SettingsOf, ValuesOf } from '../../shared/fields/valueTypes';
import { API } from '../../shared/model/api';
import type { Booking } from '../../shared/model/records/scheduling';
import { RECALL_STATUSES } from '../../shared/model/visits';
import { parseRangeStart } from '../../shared/values/dates';
import { bookingStatuses } from './choices';
import { simplifyBooking } from './simplify';

const [from, to] = fields(
	{
		displayName: 'From',
		name: 'startTimeFrom',
		type: 'dateTime',
		default: '',
		description:
			'The earliest start, in London time. Recalls have no start, so a recall status lists every such recall.',
		wire: { expand: rangeStart('start_time_from', 'startTimeTo') },
	},
	{
		displayName: 'To',
		name: 'startTimeTo',
		type: 'dateTime',
		default: '',
		description: 'The latest start. A day with no time includes that whole day.',
		wire: { expand: rangeEnd('start_time_to', 'startTimeFrom') },
	},
);

// A condition must hold for every chosen status, where a plain list would hold for any.
const onlyRecalls = [{ _cnd: { regex: `^(${RECALL_STATUSES.join('|')})$` } }];
const unlessRecalls = {
	displayOptions: { hide: { '/filters.status': onlyRecalls, '/filters.statuses': onlyRecalls } },
};

const listFilters = filters(
	clinicianId,
	patientId,
	{
		displayName: 'Leave Out Canceled',
		name: 'leaveOutCanceled',
		type: 'boolean',
		default: true,
		description: 'Whether to leave out canceled bookings, unless a status filter asks for them',
		wire: { local: true, blankIsDefault: true },
	},
	{
		displayName: 'Status',
		name: 'status',
		type: 'options',
		options: bookingStatuses,
		default: 'confirmed',
	},
	{
		displayName: 'Statuses',
		name: 'statuses',
		type: 'multiOptions',
		options: bookingStatuses,
		default: [],
		description: 'Lists the bookings that have any of these. Recalls come after the visits.',
		wire: { local: true, neverBlank: true },
	},
	{
		displayName: 'Updated Since',
		name: 'updatedSince',
		type: 'dateTime',
		default: '',
		wire: { parse: parseRangeStart },
	},
);

const listFields = fields(
	required({ ...from, ...unlessRecalls }),
	required({ ...to, ...unlessRecalls }),
	...paging,
	// A new node begins with this filter, and a saved one keeps those that it has.
	{ ...listFilters, default: { leaveOutCanceled: true } },
	simplify,
	listOptions,
);

type Query = ValuesOf<typeof listFields>;
type Settings = SettingsOf<typeof listFields>;

/** The statuses asked for. `visits` holds undefined where any will do. */
function wanted(
	{ status }: Query,
	{ statuses }: Settings,
): Record<'visits' | 'recalls', Array<string | undefined>> {
	const all = [...new Set(statuses ?? [status])];
	const isRecall = (each: string | undefined): boolean => RECALL_STATUSES.includes(each ?? '');
	return { visits: all.filter((each) => !isRecall(each)), recalls: all.filter(isRecall) };
}

function checkQuery(query: Query, settings: Settings): void {
	if (query.status && settings.statuses) {
		throw new Failure("The filters hold both 'Status' and 'Statuses'", 'Keep only one of the two.');
	}
	if (wanted(query, settings).visits.length === 0) return;
	if (!query.start_time_from || !query.start_time_to) {
		throw new Failure(
			`'${query.start_time_from ? 'To' : 'From'}' is empty`,
			"Bookings are listed by their start, so give both 'From' and 'To'.",
		);
	}
	checkNotBefore(query, ['start_time_from', 'From'], ['start_time_to', 'To']);
}

/** The API takes one status. Several are read in one listing, which keeps them in order of time. */
function splitQuery(query: Query, settings: Settings): IDataObject[] {
	const { visits, recalls } = wanted(query, settings);
	const { windowDays, windowDaysForPatient } = API.bookings.list;
	const { start_time_from = '', start_time_to = '', patient_id } = query;
	const days = patient_id ? windowDaysForPatient : windowDays;
	const windows = visits.length > 0 ? startWindows(start_time_from, start_time_to, days) : [];
	return [
		...windows.map((window) => ({
			...window,
			status: visits.length === 1 ? visits[0] : undefined,
		})),
		...recalls.map((status) => ({ start_time_from: undefined, start_time_to: undefined, status })),
	];
}

function hasWantedStatus({ status }: Booking, query: Query, settings: Settings): boolean {
	if (settings.statuses) return settings.statuses.includes(status ?? '');
	return status !== 'canceled' || query.status !== undefined || !settings.leaveOutCanceled;
}

export const listBookings = getMany({
	endpoint: API.bookings.list,
	fields: listFields,
	check: checkQuery,
	split: splitQuery,
	matches: hasWantedStatus,
	simplify: simplifyBooking,
});
