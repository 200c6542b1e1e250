import type { IDataObject } from 'n8n-workflow';

import { checkDateRange } from '../shared/actions/checks';
import { getMany } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging, simplify } from '../shared/fields/common';
import { required } from '../shared/fields/field';
import { clinicianId } from '../shared/fields/locators';
import { API } from '../shared/model/api';
import type { AgendaItem } from '../shared/model/records/scheduling';
import { pick } from '../shared/model/shape';
import { simplifyBooking } from './booking/simplify';
import { dateRange, londonTimes, splitDays } from './diary';

function simplifyAgendaItem(item: AgendaItem): IDataObject {
	return {
		...pick(item, 'type', 'start_time', 'end_time'),
		...londonTimes(item),
		...pick(item, 'clinician_id', 'location_id', 'room_id'),
		booking: item.booking ? simplifyBooking(item.booking) : null,
	};
}

export const agenda = resource('agenda', {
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
				"List many entries of one clinician's diary between two dates: every patient's appointments, working hours and absences. For free times, use Slot.",
			routing: getMany({
				endpoint: API.agenda.list,
				fields: [
					{ ...required(clinicianId), wire: { key: 'clinician_ids[]' } },
					...dateRange,
					...paging,
					simplify,
					listOptions,
				],
				check: checkDateRange,
				split: splitDays(API.agenda.list),
				simplify: simplifyAgendaItem,
			}),
		},
	],
	default: 'getAll',
});
