import { checkDateRange } from '../shared/actions/checks';
import { getMany } from '../shared/actions/get';
import { operation } from '../shared/actions/operation';
import { resource } from '../shared/actions/resource';
import { filters, listOptions, paging } from '../shared/fields/common';
import { required } from '../shared/fields/field';
import { clinicianId, serviceVariantId } from '../shared/fields/locators';
import { present } from '../shared/jobs/call';
import { API } from '../shared/model/api';
import { parseRangeStart } from '../shared/values/dates';
import { dateRange, splitDays, withLondonTimes } from './diary';
import { findSlots } from './findSlots';
import { firstFreeSlot } from './firstFreeSlot';

const nextFilters = filters({
	displayName: 'Not Before',
	name: 'fromDate',
	type: 'dateTime',
	default: '',
	description: 'In London time',
	wire: { parse: parseRangeStart },
});

export const slot = resource('slot', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Find',
			value: 'find',
			action: 'Find free slots for a service',
			description:
				'Find the first free appointment times for a service, with any clinician. Use it before booking or moving. It needs only the service, and gives names and London times.',
			routing: findSlots,
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many free slots',
			description:
				'List many free appointment times between two dates. It needs a clinician and a service variant.',
			routing: getMany({
				endpoint: API.slots.list,
				fields: [
					required(clinicianId),
					required(serviceVariantId),
					...dateRange,
					...paging,
					listOptions,
				],
				check: checkDateRange,
				split: splitDays(API.slots.list),
				complete: (_, slots) => slots.map(withLondonTimes),
			}),
		},
		{
			name: 'Get Next',
			value: 'getNext',
			action: 'Get the next free slot',
			description:
				'Get the first time at which one clinician can be booked. It needs the clinician and a service variant.',
			routing: operation({
				endpoint: API.slots.next,
				fields: [required(clinicianId), required(serviceVariantId), nextFilters, listOptions],
				run: async (call) => [
					present(
						call,
						withLondonTimes(await firstFreeSlot(call.api, call.values, call.values.from_date)),
					),
				],
			}),
		},
	],
	default: 'getAll',
});
