import { checkDateRange } from '../shared/actions/checks';
import { withFile } from '../shared/actions/downloads';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import type { ApiResponse } from '../shared/api/client';
import { details, writeOptions } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { maxWaitSeconds, outputBinaryField, waitUntilFinished } from '../shared/fields/files';
import type { Call, Outcome } from '../shared/jobs/call';
import { present } from '../shared/jobs/call';
import { readUntil } from '../shared/jobs/readUntil';
import { API } from '../shared/model/api';
import { linkedId } from '../shared/model/owners';
import type { Report } from '../shared/model/records/documents';
import { parseDate } from '../shared/values/dates';
import { reportFigures } from './figures';
import { reportTypes } from './reportTypes';

const reportDetails = details(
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
);

const waitForReport = field({
	...waitUntilFinished,
	description: 'Whether to wait until the report is ready, and output it as a file',
});

function fileIdOf({ expirable_file, expirable_file_id, links, id }: Report): string {
	return expirable_file?.id || expirable_file_id || linkedId(links?.expirable_file) || id;
}

async function finishReport(call: Call<object>, { body }: ApiResponse<Report>): Promise<Outcome> {
	if (call.settings.waitUntilFinished === false) return present(call, body);
	const request = { endpoint: API.files.get, ids: { file_id: fileIdOf(body) } };
	const file = await readUntil(
		call,
		async () => (await call.api.send(request)).body,
		({ status, attachment_url }) =>
			Boolean(attachment_url) || (status !== 'processing' && status !== 'succeeded'),
	);
	return await withFile(call, file);
}

export const report = resource('report', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a report',
			description:
				'Have a report generated as a file, such as the bookings or debtors of a period. Needs its type and dates.',
			routing: write({
				endpoint: API.reports.create,
				fields: [reportDetails, writeOptions(waitForReport, maxWaitSeconds, outputBinaryField)],
				check: checkDateRange,
				finish: finishReport,
			}),
		},
		{
			name: 'Figures',
			value: 'figures',
			action: 'Get practice figures',
			description:
				"Work out a period's visits, no-show rate, utilization, money and debt, for the practice and each clinician, with a page of charts",
			routing: reportFigures,
		},
	],
	default: 'create',
});
