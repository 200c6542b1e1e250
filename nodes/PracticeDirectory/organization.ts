import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../shared/api/failure';
import { filters, listOptions, paging } from '../shared/fields/common';
import { forOperations } from '../shared/fields/field';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { parseSearchText } from '../shared/values/text';

function checkSearch({ name, postcode }: IDataObject): void {
	if (name || postcode) return;
	throw new Failure('There is nothing to search for', "Add 'Name' or 'Postcode' under 'Filters'.");
}

export const organization: Resource = {
	name: 'organization',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get your organization',
				description: 'Look up the practice that the credential acts for',
				routing: getOne({
					path: '/v1/organization',
					scope: 'organization.read',
					grade: 'specified',
				}),
			},
			{
				name: 'Search',
				value: 'search',
				action: 'Search organizations',
				description: 'Find GP practices and other organizations by name or postcode',
				routing: getMany({
					path: '/v1/organizations',
					scope: 'organization.search',
					grade: 'specified',
					check: checkSearch,
				}),
			},
		],
		default: 'get',
	},
	fields: forOperations(
		['search'],
		...paging,
		filters(
			{
				displayName: 'Name',
				name: 'name',
				type: 'string',
				default: '',
				description: 'Any part of the name, of at least 2 characters',
				wire: { parse: parseSearchText, identifies: true },
			},
			{
				displayName: 'Postcode',
				name: 'postcode',
				type: 'string',
				default: '',
				description: 'Any part of the postcode, of at least 2 characters',
				wire: { parse: parseSearchText, identifies: true },
			},
			{
				displayName: 'Organization Type',
				name: 'organizationType',
				type: 'options',
				options: [
					{ name: 'Consultant', value: 'consultant' },
					{ name: 'GP Practice', value: 'gp_practice' },
					{ name: 'Hospital', value: 'hospital' },
					{ name: 'Laboratory', value: 'laboratory' },
					{ name: 'Legal', value: 'legal' },
					{ name: 'Other', value: 'other' },
					{ name: 'Pharmacy', value: 'pharmacy' },
					{ name: 'Private Practice', value: 'private_practice' },
				],
				default: 'gp_practice',
			},
		),
		listOptions,
	),
};
