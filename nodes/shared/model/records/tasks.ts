import type { TypeOf } from '../shape';
import { arrayOf, flag, object, resource, text } from '../shape';
import { OWNERS } from './common';

export const task = resource({
	...OWNERS,
	patient_id: text,
	content: text,
	due_date: text,
	is_urgent: flag,
	assignees: arrayOf(object({ assignee_id: text })),
	completed_at: text,
	completed_by_staff_member_id: text,
});

export type Task = TypeOf<typeof task>;
