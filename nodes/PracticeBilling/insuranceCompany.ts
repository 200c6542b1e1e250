import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { field, required } from '../shared/fields/field';
import { pickedFrom } from '../shared/fields/locators';
import { thingNamed } from '../shared/lookup/byName';
import { alphabeticalList } from '../shared/lookup/lists';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';

const insuranceCompanies = picker('searchInsuranceCompanies', {
	...alphabeticalList(API.insuranceCompanies.list),
	byName: {
		find: thingNamed('insurance company', API.insuranceCompanies.list),
		example: 'Albion Health',
	},
});

export const insuranceCompanyId = field({
	displayName: 'Insurance Company',
	name: 'insuranceCompanyId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(insuranceCompanies),
});

export const insuranceCompany = resource('insuranceCompany', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get an insurance company',
			description: 'Read one insurer that the practice knows, by its name or ID',
			routing: getOne({
				endpoint: API.insuranceCompanies.get,
				fields: [required(insuranceCompanyId)],
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many insurance companies',
			description: "List many insurers that the practice knows, to find one for a patient's policy",
			routing: getMany({ endpoint: API.insuranceCompanies.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
