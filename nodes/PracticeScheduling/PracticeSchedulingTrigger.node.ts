import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { bookingChanged } from './events/bookingChanged';
import {
	bookingCanceled,
	bookingCreated,
	bookingRescheduled,
	bookingStatusChanged,
} from './events/changes';
import { bookingEnded, bookingStartsSoon, recallOverdue } from './events/timings';

const trigger = assembleTrigger(
	bookingCanceled,
	bookingChanged,
	bookingCreated,
	bookingEnded,
	bookingRescheduled,
	bookingStartsSoon,
	bookingStatusChanged,
	recallOverdue,
);

export class PracticeSchedulingTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Scheduling Trigger',
		name: 'practiceSchedulingTrigger',
		icon: {
			light: 'file:../../icons/scheduling.svg',
			dark: 'file:../../icons/scheduling.dark.svg',
		},
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Bookings, slots and diaries. Triggers when a booking is made, changed or due.',
		defaults: { name: 'Practice Scheduling Trigger' },
		polling: true,
		inputs: [],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: 'practicePlatformOAuth2Api', required: true }],
		properties: [
			{
				displayName: 'Event',
				name: 'event',
				type: 'options',
				noDataExpression: true,
				options: [
					{
						name: 'Booking Canceled',
						value: 'bookingCanceled',
						description: 'A visit was canceled',
					},
					{
						name: 'Booking Changed',
						value: 'bookingChanged',
						description:
							'A visit was booked, moved, canceled or changed in any way that a calendar shows',
					},
					{
						name: 'Booking Created',
						value: 'bookingCreated',
						description: 'A visit was booked',
					},
					{
						name: 'Booking Ended',
						value: 'bookingEnded',
						description: 'A visit ended a set number of hours ago',
					},
					{
						name: 'Booking Rescheduled',
						value: 'bookingRescheduled',
						description: 'A visit has another start time than at the last look',
					},
					{
						name: 'Booking Starts Soon',
						value: 'bookingStartsSoon',
						description: 'A visit starts within a set number of hours',
					},
					{
						name: 'Booking Status Changed',
						value: 'bookingStatusChanged',
						description: 'A visit has another status than at the last look, such as Did Not Attend',
					},
					{
						name: 'Recall Overdue',
						value: 'recallOverdue',
						description: 'A recall has passed its due date',
					},
				],
				default: 'bookingCanceled',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
