import { downloadFile } from '../shared/actions/downloads';
import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { outputBinaryField } from '../shared/fields/files';
import { pickedFrom } from '../shared/fields/locators';
import { datedList } from '../shared/lookup/lists';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';

const files = picker('searchFiles', datedList(API.files.list));

const fileId = field({
	displayName: 'File',
	name: 'fileId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(files),
});

export const file = resource('file', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Download',
			value: 'download',
			action: 'Download a report file',
			description: "Fetch a report that has been generated. Needs the file's ID.",
			routing: downloadFile({ endpoint: API.files.get, fields: [fileId, outputBinaryField] }),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a report file',
			description: "See whether a report is ready, and when it expires. Needs the file's ID.",
			routing: getOne({ endpoint: API.files.get, fields: [fileId] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many report files',
			description: 'List many generated reports, to find one to download',
			routing: getMany({ endpoint: API.files.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
