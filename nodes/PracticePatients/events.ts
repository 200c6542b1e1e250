import { filters, simplify } from '../shared/fields/common';
import type { TriggerEvent } from '../shared/polling/event';
import {
	excludeCreatedByApi,
	passesCreationFilter,
	triggerOptions,
} from '../shared/polling/fields';
import { created } from '../shared/polling/rules';
import { sweep } from '../shared/polling/sources/lists';
import { simplifyPatient } from './patient';

export const patientCreated: TriggerEvent = {
	name: 'patientCreated',
	fields: [
		{
			displayName:
				'New patients can only be found by reading them all. Polling each minute, expect a delay of up to a minute for every 3,000 patients.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		filters(excludeCreatedByApi),
		triggerOptions(),
	],
	watch: (settings) => ({
		source: sweep({ path: '/v1/patients', scope: 'patients.read' }),
		rule: created,
		matches: (patient) => passesCreationFilter(patient, settings),
		simplify: simplifyPatient,
	}),
};
