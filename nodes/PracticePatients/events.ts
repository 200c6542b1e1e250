import { filters, simplify } from '../shared/fields/common';
import { API } from '../shared/model/api';
import type { Patient } from '../shared/model/records/people';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { sweep } from '../shared/triggers/sources/sweep';
import {
	excludeCreatedByApi,
	passesCreationFilter,
	startFrom,
	triggerOptions,
} from '../shared/triggers/fields';
import { created } from '../shared/triggers/rules/happens';
import { PERSON_FIELDS, updated } from '../shared/triggers/rules/updates';
import { simplifyPatient } from './patient';

const request = { endpoint: API.patients.list };

export const patientCreated = triggerEvent({
	name: 'patientCreated',
	fields: [
		{
			displayName:
				'The API cannot list only new patients. Polling each minute, expect a delay of up to 3 minutes where it lists them in order of creation, and otherwise a minute for every 3,000 patients, or more beside other triggers. The first reading takes that long too.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		filters(excludeCreatedByApi),
		triggerOptions(startFrom),
	],
	subscribe: (settings): Subscription<Patient> => ({
		source: sweep({ request }),
		rule: created(),
		matches: (patient) => passesCreationFilter(patient, settings),
		simplify: simplifyPatient,
	}),
});

const PATIENT_FIELDS = {
	...PERSON_FIELDS,
	nhsNumber: ['nhs_number'],
	patientNumber: ['patient_number'],
};

export const patientUpdated = triggerEvent({
	name: 'patientUpdated',
	fields: [
		{
			displayName: 'Fields to Watch',
			name: 'watchedFields',
			type: 'multiOptions',
			options: [
				{ name: 'Address', value: 'address' },
				{ name: 'Date of Birth', value: 'dateOfBirth' },
				{ name: 'Email', value: 'email' },
				{ name: 'Name', value: 'name' },
				{ name: 'NHS Number', value: 'nhsNumber' },
				{ name: 'Patient Number', value: 'patientNumber' },
				{ name: 'Phone Numbers', value: 'phone' },
				{ name: 'Sex', value: 'sex' },
				{ name: 'SMS Opt-Out', value: 'smsOptOut' },
			],
			default: [],
			description: 'Fire only when one of these changes. With none chosen, any of them does.',
		},
		{
			displayName:
				'Changes can only be found by comparing. The first reading takes a minute for every 3,000 patients, or more beside other triggers, and a change before it gets to a record is lost. Later readings take as long, and several changes between two count as one. Where patients are listed in order of creation, the newest 500 are read every 7 minutes.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		triggerOptions(),
	],
	subscribe: ({ watchedFields }): Subscription<Patient> => ({
		source: sweep({ request, recentPages: 5 }),
		rule: updated(PATIENT_FIELDS, watchedFields),
		simplify: simplifyPatient,
	}),
});
