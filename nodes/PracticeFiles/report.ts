import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../shared/api/client';
import { linkedId, recordOf, stringOf } from '../shared/api/json';
import { details, writeOptions } from '../shared/fields/common';
import { outputBinaryField, waiting } from '../shared/fields/files';
import type { Call } from '../shared/routing/call';
import { checkDateRange } from '../shared/routing/checks';
import { withFile } from '../shared/routing/downloads';
import { watch } from '../shared/routing/jobs';
import type { Outcome, Resource } from '../shared/routing/operation';
import { create } from '../shared/routing/writes';
import { parseDate } from '../shared/values/dates';
import { reportTypes } from './reportTypes';

/** The reply's shape is not specified: it is the file itself, or names it. */
function fileIdOf(reply: IDataObject): string {
	return (
		stringOf(recordOf(reply.expirable_file).id) ??
		stringOf(reply.expirable_file_id) ??
		linkedId(reply, 'expirable_file') ??
		stringOf(reply.id) ??
		''
	);
}

async function finishReport(call: Call, { body }: ApiResponse): Promise<Outcome> {
	if (!call.settings.waitUntilFinished) return { json: body };
	const path = `/v1/expirable_files/${encodeURIComponent(fileIdOf(body))}`;
	const file = await watch(
		call,
		path,
		({ status, attachment_url }) =>
			Boolean(attachment_url) || (status !== 'processing' && status !== 'succeeded'),
	);
	return await withFile(call, file);
}

export const report: Resource = {
	name: 'report',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a report',
				description: 'Have a report generated, and optionally wait for its file',
				routing: create({
					path: '/v1/reports',
					grade: 'inferred',
					check: checkDateRange,
					finish: finishReport,
				}),
			},
		],
		default: 'create',
	},
	fields: [
		details(
			['reportType', 'startDate', 'endDate'],
			{
				displayName: 'End Date',
				name: 'endDate',
				type: 'dateTime',
				default: '',
				wire: { parse: parseDate },
			},
			{
				displayName: 'Report Type',
				name: 'reportType',
				type: 'options',
				options: reportTypes,
				default: 'bookings',
			},
			{
				displayName: 'Start Date',
				name: 'startDate',
				type: 'dateTime',
				default: '',
				wire: { parse: parseDate },
			},
		),
		writeOptions(...waiting, outputBinaryField),
	],
};
