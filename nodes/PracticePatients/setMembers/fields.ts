import { dryRun, extraFields, options } from '../../shared/fields/common';
import { fields, required } from '../../shared/fields/field';
import { listId, patientId } from '../../shared/fields/locators';
import type { CallOf } from '../../shared/jobs/call';

export const setFields = fields(
	{
		displayName:
			'Give the node all of the patients at once, one in each input item, and not in a loop. Everyone else is taken off the list.',
		name: 'setNotice',
		type: 'notice',
		default: '',
	},
	required(listId),
	required(patientId),
	options(dryRun, extraFields, {
		displayName: 'Allow Large Removal',
		name: 'allowLargeRemoval',
		type: 'boolean',
		default: false,
		description:
			"Whether to go ahead when more than half of the list's patients would be taken off. That is otherwise refused, since it usually means that the input is incomplete.",
		wire: { local: true, blankIsDefault: true },
	}),
);

export type SetCall = CallOf<typeof setFields>;
