import type { Task } from '../store/rows';
import type { Overrides } from '../store/table';
import type { Practice } from './practice';

export function createTask(
	{ data }: Practice,
	fields: Overrides<Task> & Pick<Task, 'content' | 'due_date' | 'creation_source'>,
): Task {
	const defaults = {
		assignees: [],
		patient_id: null,
		is_remindable: false,
		is_urgent: false,
		completed_at: null,
		completed_by_staff_member_id: null,
	};
	return data.tasks.insert({ ...defaults, ...fields }, fields);
}
