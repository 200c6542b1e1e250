import { idempotencyKey, writeOptions } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations } from '../shared/fields/field';
import { filename, waiting } from '../shared/fields/files';
import { bookingId, clinicianId } from '../shared/fields/locators';

export const documentTitle: Field = {
	displayName: 'Title',
	name: 'title',
	type: 'string',
	default: '',
	placeholder: 'e.g. Full blood count',
};

export const sharing: Field[] = [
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
];

/** The optional fields that letters and test results have in common. */
export const documentFields: Field[] = [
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
	{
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
	},
];

export const uploadOptions: Field[] = [
	...forOperations(['create'], writeOptions(...waiting)),
	...forOperations(
		['createMany'],
		writeOptions(...waiting, {
			...idempotencyKey,
			hint: 'A request has one key, so items with their own key are sent one at a time',
		}),
	),
];
