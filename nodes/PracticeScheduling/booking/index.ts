import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../../shared/api/failure';
import {
	BOOKING_WINDOW_DAYS,
	PATIENT_BOOKING_WINDOW_DAYS,
	timeWindows,
} from '../../shared/api/windows';
import { listOptions, simplify, textFormat, writeOptions } from '../../shared/fields/common';
import { forOperations, required } from '../../shared/fields/field';
import { bookingId } from '../../shared/fields/locators';
import { checkAfter, checkNotBefore } from '../../shared/routing/checks';
import type { Resource } from '../../shared/routing/operation';
import { getMany, getOne } from '../../shared/routing/reads';
import { create, update } from '../../shared/routing/writes';
import { RECALL_STATUSES } from './choices';
import { addService, completeNewBooking } from './completion';
import {
	cancelFields,
	changeFields,
	createExtras,
	createFields,
	listFields,
	notifyPatient,
} from './fields';
import { simplifyBooking } from './simplify';

function isRecallQuery({ status }: IDataObject): boolean {
	return RECALL_STATUSES.includes(status as string);
}

function checkRange(query: IDataObject): void {
	if (isRecallQuery(query)) return;
	if (!query.start_time_from || !query.start_time_to) {
		throw new Failure(
			`'${query.start_time_from ? 'To' : 'From'}' is empty`,
			"Bookings are listed by their start, so give both 'From' and 'To'.",
		);
	}
	checkNotBefore(query, ['start_time_from', 'From'], ['start_time_to', 'To']);
}

function splitRange({ start_time_from, start_time_to, ...query }: IDataObject): IDataObject[] {
	if (isRecallQuery(query)) return [query];
	const days = query.patient_id ? PATIENT_BOOKING_WINDOW_DAYS : BOOKING_WINDOW_DAYS;
	return timeWindows(start_time_from as string, start_time_to as string, days).map(
		([from, to]) => ({ ...query, start_time_from: from, start_time_to: to }),
	);
}

function checkVisit(values: IDataObject, { timing }: IDataObject): void {
	checkAfter(values, ['start_time', 'Start Time'], ['end_time', 'End Time']);
	if (timing === 'recall' && values.status && values.status !== 'awaiting_recall') {
		throw new Failure("A recall has no 'Status' to choose", "Remove it from 'Additional Fields'.");
	}
	if (timing && timing !== 'startTime' && values.end_time) {
		throw new Failure("'End Time' needs a set start time", "Remove it from 'Additional Fields'.");
	}
}

const bookings = { path: '/v1/bookings', grade: 'reported', simplify: simplifyBooking } as const;
const oneBooking = { ...bookings, path: '/v1/bookings/:booking_id' };

export const booking: Resource = {
	name: 'booking',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Cancel',
				value: 'cancel',
				action: 'Cancel a booking',
				description: 'Cancel a visit or a recall',
				routing: create({
					...bookings,
					path: '/v1/bookings/:booking_id/cancellations',
					scope: 'bookings.cancel',
				}),
			},
			{
				name: 'Create',
				value: 'create',
				action: 'Create a booking',
				description: 'Book a visit at a set time or in the next free slot, or set a recall',
				routing: create({
					...bookings,
					scope: 'bookings.create',
					check: checkVisit,
					complete: completeNewBooking,
				}),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a booking',
				description: 'Look up one booking',
				routing: getOne({ ...oneBooking, scope: 'bookings.read' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many bookings',
				description: 'Retrieve many bookings that start in a period, or recalls',
				routing: getMany({
					...bookings,
					scope: 'bookings.read',
					check: checkRange,
					split: splitRange,
				}),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a booking',
				description: 'Move a booking, or change its status or details',
				routing: update({
					...oneBooking,
					grade: 'inferred',
					check: checkVisit,
					complete: addService,
				}),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['cancel', 'get', 'update'], required(bookingId)),
		...forOperations(['create'], ...createFields),
		...forOperations(['create', 'update'], notifyPatient),
		...forOperations(['create'], createExtras),
		...forOperations(['update'], changeFields),
		...forOperations(['cancel'], ...cancelFields),
		...forOperations(['getAll'], ...listFields),
		simplify,
		...forOperations(['getAll'], listOptions),
		...forOperations(['cancel'], writeOptions()),
		...forOperations(['create', 'update'], writeOptions(textFormat)),
	],
};
