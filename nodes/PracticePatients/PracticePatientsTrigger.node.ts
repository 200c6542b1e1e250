import type { INodeType, INodeTypeDescription, IPollFunctions } from 'n8n-workflow';
import { NodeConnectionTypes } from 'n8n-workflow';

import { assembleTrigger } from '../shared/triggers/host/assemble';
import type { PollResult } from '../shared/triggers/host/poll';
import { patientCreated, patientUpdated } from './events';
import { listMemberAdded, listMemberRemoved } from './memberEvents';

const trigger = assembleTrigger(listMemberAdded, listMemberRemoved, patientCreated, patientUpdated);

export class PracticePatientsTrigger implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'Practice Patients Trigger',
		name: 'practicePatientsTrigger',
		icon: { light: 'file:../../icons/patients.svg', dark: 'file:../../icons/patients.dark.svg' },
		group: ['trigger'],
		version: 1,
		subtitle: trigger.subtitle,
		description: 'Patients and lists. Triggers when a patient is added, updated or put on a list.',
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
						name: 'List Member Added',
						value: 'listMemberAdded',
						description: 'A patient was added to a list',
					},
					{
						name: 'List Member Removed',
						value: 'listMemberRemoved',
						description: 'A patient was taken off a list',
					},
					{
						name: 'Patient Created',
						value: 'patientCreated',
						description: 'A new patient was added',
					},
					{
						name: 'Patient Updated',
						value: 'patientUpdated',
						description: "A patient's details differ from the last look",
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
