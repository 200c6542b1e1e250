import { sheetImport } from '../../shared/actions/sheetImport';
import { fields } from '../../shared/fields/field';
import { API } from '../../shared/model/api';
import { allowSimilar } from '../allowSimilar';
import { patientLayout } from './layout';
import { planPatients } from './plan';

export const importPatients = sheetImport({
	endpoint: API.patients.create,
	layout: patientLayout,
	fields: fields({
		displayName: 'Update Existing',
		name: 'updateExisting',
		type: 'boolean',
		default: false,
		description:
			"Whether to change a registered patient's details where the sheet differs. The differences are reported either way, and a blank never erases.",
		wire: { local: true, blankIsDefault: true },
	}),
	options: [allowSimilar],
	plan: async (rows, { api, settings }) => await planPatients(api, rows, settings),
});
