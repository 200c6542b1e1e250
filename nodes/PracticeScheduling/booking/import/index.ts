import { sheetImport } from '../../../shared/actions/sheetImport';
import { fields } from '../../../shared/fields/field';
import { API } from '../../../shared/model/api';
import { skipDiaryChecks } from '../fields';
import { diaryLayout } from './layout';
import { otherNames, PracticeNames } from './names';
import { planBookings } from './plan';

export const importBookings = sheetImport({
	endpoint: API.bookings.create,
	layout: diaryLayout,
	fields: fields({
		displayName: 'Notify Patient',
		name: 'notifyPatient',
		type: 'boolean',
		default: false,
		description:
			'Whether each patient is emailed about the new booking, and later about any change to it',
		wire: { blankIsDefault: true },
	}),
	options: fields(
		{
			displayName: 'Allow Past Start',
			name: 'allowPast',
			type: 'boolean',
			default: false,
			description: 'Whether a visit whose start has passed is booked too',
			wire: { local: true },
		},
		skipDiaryChecks,
		otherNames,
	),
	signs: ({ api, settings }) => new PracticeNames(api, settings.otherNames).signs,
	plan: async (rows, { api, values, settings }) => await planBookings(api, rows, values, settings),
});
