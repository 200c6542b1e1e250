import type { INodeParameterResourceLocator } from 'n8n-workflow';

import { SEED } from './clinic';
import type { Workflow } from './n8n/editor';
import { PACKAGE_NAME } from './n8n/package';

const START = 'When clicking ‘Execute workflow’';
export const BOOK = 'Book the next free slot';
export const TASK = 'Ask reception to prepare';

/** A picker's value as the editor saves it. */
function picked(value: string, cachedResultName: string): INodeParameterResourceLocator {
	return { __rl: true, mode: 'list', value, cachedResultName };
}

/** Taking the next free slot lets it run on any day. */
export const exampleWorkflow: Workflow = {
	name: 'Example: book a visit and create a task',
	nodes: [
		{
			id: 'start',
			name: START,
			type: 'n8n-nodes-base.manualTrigger',
			typeVersion: 1,
			position: [0, 0],
			parameters: {},
		},
		{
			id: 'book',
			name: BOOK,
			type: `${PACKAGE_NAME}.practiceScheduling`,
			typeVersion: 2,
			position: [240, 0],
			parameters: {
				resource: 'booking',
				operation: 'create',
				patientId: picked(SEED.patients.sian, 'Siân Pritchard'),
				serviceVariantId: picked(SEED.variants.consultation, 'GP consultation'),
				timing: 'nextFreeSlot',
			},
		},
		{
			id: 'task',
			name: TASK,
			type: `${PACKAGE_NAME}.practiceTasks`,
			typeVersion: 2,
			position: [480, 0],
			parameters: {
				resource: 'task',
				operation: 'create',
				content: '=Prepare for {{ $json.patient_name }} on {{ $json.start_time_london }}',
				dueDate: '={{ $json.start_time }}',
				additionalFields: {
					patientId: { __rl: true, mode: 'id', value: '={{ $json.patient_id }}' },
				},
			},
		},
	],
	connections: {
		[START]: { main: [[{ node: BOOK, type: 'main', index: 0 }]] },
		[BOOK]: { main: [[{ node: TASK, type: 'main', index: 0 }]] },
	},
};
