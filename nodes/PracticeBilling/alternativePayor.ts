import { listOptions, paging } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { pickerModes } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const alternativePayorId: Field = {
	displayName: 'Alternative Payor',
	name: 'alternativePayorId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchAlternativePayors'),
};

export const alternativePayor: Resource = {
	name: 'alternativePayor',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get an alternative payor',
				description: 'Look up one payor that is not an insurer',
				routing: getOne({
					path: '/v1/alternative_payors/:alternative_payor_id',
					grade: 'specified',
				}),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many alternative payors',
				description: 'Retrieve many payors that are not insurers, such as law firms',
				routing: getMany({ path: '/v1/alternative_payors', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], required(alternativePayorId)),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
