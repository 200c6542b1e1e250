import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { pickedFrom } from '../shared/fields/locators';
import { thingNamed } from '../shared/lookup/byName';
import { alphabeticalList } from '../shared/lookup/lists';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';

export const forms = picker('searchForms', {
	...alphabeticalList(API.forms.list),
	byName: { find: thingNamed('form', API.forms.list), example: 'New patient questionnaire' },
});

const formId = field({
	displayName: 'Form',
	name: 'formId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(forms),
});

export const form = resource('form', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get a form',
			description: "Read a blank form's questions, by its name or ID",
			routing: getOne({ endpoint: API.forms.get, fields: [formId] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many forms',
			description: 'List many blank forms, to choose one to send to a patient',
			routing: getMany({ endpoint: API.forms.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
