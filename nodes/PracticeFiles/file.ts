import { listOptions, paging } from '../shared/fields/common';
import { forOperations } from '../shared/fields/field';
import { outputBinaryField } from '../shared/fields/files';
import { pickerModes } from '../shared/fields/locators';
import { downloadFile } from '../shared/routing/downloads';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

const oneFile = { path: '/v1/expirable_files/:file_id', grade: 'specified' } as const;

export const file: Resource = {
	name: 'file',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Download',
				value: 'download',
				action: 'Download a report file',
				description: 'Fetch a generated report',
				routing: downloadFile(oneFile),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a report file',
				description: 'See whether a report is ready, and when it expires',
				routing: getOne(oneFile),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many report files',
				description: 'Retrieve many generated reports',
				routing: getMany({ path: '/v1/expirable_files', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['download', 'get'], {
			displayName: 'File',
			name: 'fileId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchFiles'),
		}),
		...forOperations(['download'], outputBinaryField),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
