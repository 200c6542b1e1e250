import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../shared/api/client';
import { Failure, settle } from '../shared/api/failure';
import { filters, listOptions, paging } from '../shared/fields/common';
import { forOperations, required } from '../shared/fields/field';
import { clinicianId, serviceVariantId } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { parseDate } from '../shared/values/dates';
import { dateRange, diaryList } from './diary';

const next = { path: '/v1/next_availability_slot', scope: 'availability_slots.read' };

export async function nextSlot(api: ApiClient, query: IDataObject): Promise<IDataObject> {
	const reply = await settle(async () => await api.send({ ...next, query }));
	const message = 'No free slot was found';
	const causes =
		'Either there is none in the next 8 months, or the clinician or variant is unknown.';
	if (reply instanceof Failure) {
		if (reply.status !== 404) throw reply;
		throw reply.with({ message, description: `${causes} ${reply.fullText}` });
	}
	if (!reply.body.start_time) throw new Failure(message, causes);
	return reply.body;
}

export const slot: Resource = {
	name: 'slot',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many free slots',
				description: 'Retrieve many free slots of a clinician',
				routing: getMany({ ...diaryList, path: '/v1/availability_slots', scope: next.scope }),
			},
			{
				name: 'Get Next',
				value: 'getNext',
				action: 'Get the next free slot',
				description: 'Find the first time at which a clinician can be booked',
				routing: getOne({
					...next,
					grade: 'reported',
					run: async ({ api, values }) => [{ json: await nextSlot(api, values) }],
				}),
			},
		],
		default: 'getAll',
	},
	fields: [
		required(clinicianId),
		required(serviceVariantId),
		...forOperations(['getAll'], ...dateRange, ...paging),
		...forOperations(
			['getNext'],
			filters({
				displayName: 'Not Before',
				name: 'fromDate',
				type: 'dateTime',
				default: '',
				description: 'The first day to consider',
				wire: { parse: parseDate },
			}),
		),
		listOptions,
	],
};
