import type { INodeType, INodeTypeDescription } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assemble } from '../shared/actions/assemble';
import { agenda } from './agenda';
import { availabilityPeriod } from './availabilityPeriod';
import { booking } from './booking';
import { slot } from './slot';

const group = assemble(agenda, availabilityPeriod, booking, slot);

export class PracticeScheduling implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Scheduling',
		name: 'practiceScheduling',
		icon: {
			light: 'file:../../icons/scheduling.svg',
			dark: 'file:../../icons/scheduling.dark.svg',
		},
		group: ['transform'],
		version: [1, 2],
		subtitle: '={{$parameter["operation"] + ": " + $parameter["resource"]}}',
		description: "Book, change and cancel visits, find free slots and manage clinicians' diaries",
		defaults: { name: 'Practice Scheduling' },
		usableAsTool: true,
		inputs: [NodeConnectionTypes.Main],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: 'practicePlatformOAuth2Api', required: true }],
		...group.routing,
		properties: [
			{
				displayName: 'Resource',
				name: 'resource',
				type: 'options',
				noDataExpression: true,
				options: [
					{ name: 'Agenda', value: 'agenda' },
					{ name: 'Availability Period', value: 'availabilityPeriod' },
					{ name: 'Booking', value: 'booking' },
					{ name: 'Slot', value: 'slot' },
				],
				default: 'booking',
			},
			...group.properties,
		],
	};

	customOperations = group.customOperations;

	methods = group.methods;
}
