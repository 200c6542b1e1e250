import { idempotencyKey } from '../shared/fields/common';
import { field, fields } from '../shared/fields/field';
import { filename } from '../shared/fields/files';
import { bookingId, clinicianId } from '../shared/fields/locators';

export const documentTitle = field({
	displayName: 'Title',
	name: 'title',
	type: 'string',
	default: '',
	placeholder: 'e.g. Full blood count',
});

export const sharing = fields(
	{
		displayName: 'Share With Patient',
		name: 'automaticallyCreateResourcePermissionForPatient',
		type: 'boolean',
		default: false,
		description: 'Whether the patient can see it once it has been processed',
		wire: { blankIsDefault: true },
	},
	{
		displayName: 'Notify Patient',
		name: 'notifyPatientOfResourcePermission',
		type: 'boolean',
		default: false,
		description: 'Whether the patient is told when it is shared with them',
		wire: { blankIsDefault: true },
	},
);

export const documentStatus = field({
	displayName: 'Status',
	name: 'status',
	type: 'options',
	options: [
		{ name: 'Awaiting Review', value: 'awaiting_review' },
		{ name: 'Complete', value: 'complete' },
		{ name: 'Draft', value: 'draft' },
		{ name: 'Reviewed', value: 'reviewed' },
	],
	default: 'awaiting_review',
});

/** The optional fields that letters and test results have in common. */
export const documentFields = fields(
	bookingId,
	clinicianId,
	filename,
	{
		displayName: 'Description',
		name: 'description',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
	},
	documentStatus,
);

export const keyInBatch = field({
	...idempotencyKey,
	hint: 'The API takes one key for a whole request, so items with their own key go one at a time: 30 a minute in place of 3,000',
});
