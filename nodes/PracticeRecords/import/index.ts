import { sheetImport } from '../../shared/actions/sheetImport';
import { fields } from '../../shared/fields/field';
import { API } from '../../shared/model/api';
import { documentStatus, sharing } from '../documents';
import { labLayout } from './layout';
import { planResults } from './plan';

export const importResults = sheetImport({
	endpoint: API.testResults.createMany,
	layout: labLayout,
	fields: sharing,
	options: fields(documentStatus),
	// A result that nobody is asked to review may never be read.
	plan: async (rows, { api, values }) =>
		await planResults(api, rows, { status: 'awaiting_review', ...values }),
});
