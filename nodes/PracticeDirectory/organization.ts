import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { Failure } from '../shared/api/failure';
import { filters, listOptions, paging } from '../shared/fields/common';
import type { ValuesOf } from '../shared/fields/valueTypes';
import { API } from '../shared/model/api';
import { parseSearchText } from '../shared/values/text';

function checkSearch({ name, postcode }: ValuesOf<[typeof searchFilters]>): void {
	if (name || postcode) return;
	throw new Failure('There is nothing to search for', "Add 'Name' or 'Postcode' under 'Filters'.");
}

const searchFilters = filters(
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
);

export const organization = resource('organization', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get your organization',
			description: "Read the practice's own name, address and contact details",
			routing: getOne({ endpoint: API.organizations.own, fields: [] }),
		},
		{
			name: 'Search',
			value: 'search',
			action: 'Search organizations',
			description:
				'Find a GP practice or another organization to connect a patient to. Needs part of its name or postcode.',
			routing: getMany({
				endpoint: API.organizations.list,
				fields: [...paging, searchFilters, listOptions],
				check: checkSearch,
			}),
		},
	],
	default: 'get',
});
