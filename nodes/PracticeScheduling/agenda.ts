import type { IDataObject } from 'n8n-workflow';

import { isRecord } from '../shared/api/json';
import { listOptions, paging, simplify } from '../shared/fields/common';
import { required } from '../shared/fields/field';
import { clinicianId } from '../shared/fields/locators';
import { pick } from '../shared/routing/call';
import type { Resource } from '../shared/routing/operation';
import { getMany } from '../shared/routing/reads';
import { londonTime } from '../shared/values/dates';
import { simplifyBooking } from './booking/simplify';
import { dateRange, diaryList } from './diary';

function simplifyAgendaItem(item: IDataObject): IDataObject {
	return {
		...pick(item, 'type', 'start_time', 'end_time'),
		start_time_london: londonTime(item.start_time),
		...pick(item, 'clinician_id', 'location_id'),
		booking: isRecord(item.booking) ? simplifyBooking(item.booking) : null,
	};
}

export const agenda: Resource = {
	name: 'agenda',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many agenda items',
				description:
					"List many entries of a clinician's diary: bookings, working hours and absences",
				routing: getMany({
					...diaryList,
					path: '/v1/clinician_agenda',
					scope: 'clinician_agenda.read',
					simplify: simplifyAgendaItem,
				}),
			},
		],
		default: 'getAll',
	},
	fields: [
		{ ...required(clinicianId), wire: { key: 'clinician_ids[]' } },
		...dateRange,
		...paging,
		simplify,
		listOptions,
	],
};
