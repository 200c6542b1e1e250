import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/polling/assemble';
import type { PollResult } from '../shared/polling/poll';
import { patientCreated } from './events';

const trigger = assembleTrigger(patientCreated);

export class PracticePatientsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Patients Trigger',
		name: 'practicePatientsTrigger',
		icon: { light: 'file:../../icons/patients.svg', dark: 'file:../../icons/patients.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: '={{$parameter["event"]}}',
		description: 'Patients, their GPs and patient lists. Triggers on a new patient.',
		defaults: { name: 'Practice Patients Trigger' },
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
						name: 'Patient Created',
						value: 'patientCreated',
						description: 'A new patient was added',
					},
				],
				default: 'patientCreated',
			},
			...trigger.properties,
		],
	};

	methods = trigger.methods;

	async poll(this: IPollFunctions): Promise<PollResult> {
		return await trigger.poll(this);
	}
}
