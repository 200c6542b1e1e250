import { having, listRoute } from '../http/lists';
import { getRoute } from '../http/route';
import * as is from '../http/rules';
import type { Task } from '../store/rows';
import { linkedToPatient } from '../views/records';

/** Reported from a later revision of the API, so a practice may not have them. */
export const laterRoutes = [
	listRoute('/v1/human_tasks', 'human_tasks.read', {
		table: 'tasks',
		view: linkedToPatient('human_task'),
		filters: {
			patient_id: is.uuid,
			staff_member_id: is.uuid,
			is_completed: is.oneOf(['true', 'false']),
		},
		select: ({ patient_id, staff_member_id, is_completed }) => ({
			...having<Task>({ patient_id }),
			where: ({ assignees, completed_at }) =>
				(!staff_member_id ||
					assignees.some(({ assignee_id }) => assignee_id === staff_member_id)) &&
				(!is_completed || String(completed_at !== null) === is_completed),
		}),
	}),
	getRoute('/v1/invoices/:id', 'invoices.read', 'invoices', linkedToPatient('invoice')),
];
