import { operation } from '../../shared/actions/operation';
import { resource } from '../../shared/actions/resource';
import { options } from '../../shared/fields/common';
import { fields } from '../../shared/fields/field';
import { patientId } from '../../shared/fields/locators';
import { API } from '../../shared/model/api';
import { checkSetup } from './run';

const checkFields = fields(
	{
		displayName:
			'Without a Test Patient, this only reads. With one, it leaves on their record four canceled bookings over a year ahead, a canceled recall, a letter, a draft test result or two, a note, a payor, a form to fill in and a task, and adds two or three inactive copies of the patient. The API cannot delete these. Only the test patient is emailed, but your published workflows see the new records as they see any other.',
		name: 'remainsNotice',
		type: 'notice',
		default: '',
	},
	{
		...patientId,
		displayName: 'Test Patient',
		name: 'testPatientId',
		description:
			'An invented patient with Test in their name, a date of birth and your own email. Leave it empty to write nothing.',
		wire: { local: true },
	},
	options({
		displayName: 'Allow Any Name',
		name: 'allowAnyName',
		type: 'boolean',
		noDataExpression: true,
		default: false,
		description: 'Whether to write for a test patient whose name does not have the word Test',
		wire: { local: true },
	}),
);

export const setup = resource('setup', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Check',
			value: 'check',
			action: 'Check setup',
			description:
				"Find out whether the credential, the practice's API and this n8n suit these nodes. Gives a summary and an item for each check, with no patient's details.",
			routing: operation({ endpoint: API.token.get, fields: checkFields, run: checkSetup }),
		},
	],
	default: 'check',
});
