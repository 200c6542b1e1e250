import { listOptions, paging } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { pickerModes } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const insuranceCompanyId: Field = {
	displayName: 'Insurance Company',
	name: 'insuranceCompanyId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchInsuranceCompanies'),
};

export const insuranceCompany: Resource = {
	name: 'insuranceCompany',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get an insurance company',
				description: 'Look up one insurer',
				routing: getOne({
					path: '/v1/insurance_companies/:insurance_company_id',
					grade: 'specified',
				}),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many insurance companies',
				description: 'Retrieve many insurers',
				routing: getMany({ path: '/v1/insurance_companies', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], required(insuranceCompanyId)),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
