import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { field, required } from '../shared/fields/field';
import { pickedFrom } from '../shared/fields/locators';
import { thingNamed } from '../shared/lookup/byName';
import { alphabeticalList } from '../shared/lookup/lists';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';

const alternativePayors = picker('searchAlternativePayors', {
	...alphabeticalList(API.alternativePayors.list),
	byName: {
		find: thingNamed('alternative payor', API.alternativePayors.list),
		example: 'Acme Ltd',
	},
});

export const alternativePayorId = field({
	displayName: 'Alternative Payor',
	name: 'alternativePayorId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(alternativePayors),
});

export const alternativePayor = resource('alternativePayor', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get an alternative payor',
			description:
				'Read one payor that is neither a patient nor an insurer, such as an embassy, by its name or ID',
			routing: getOne({
				endpoint: API.alternativePayors.get,
				fields: [required(alternativePayorId)],
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many alternative payors',
			description:
				'List many payors that are neither patients nor insurers, such as law firms, to find one for a patient',
			routing: getMany({ endpoint: API.alternativePayors.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
