import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { required } from '../shared/fields/field';
import { clinicianId } from '../shared/fields/locators';
import { API } from '../shared/model/api';

export const clinician = resource('clinician', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get a clinician',
			description: "Read one clinician's specialty and contact details, by name or ID",
			routing: getOne({ endpoint: API.clinicians.get, fields: [required(clinicianId)] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many clinicians',
			description: 'List many clinicians, to see who works at the practice and in which specialty',
			routing: getMany({ endpoint: API.clinicians.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
