import { API } from '../shared/model/api';
import type { Task } from '../shared/model/records/tasks';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { sweep } from '../shared/triggers/sources/sweep';
import { startFrom, triggerOptions } from '../shared/triggers/fields';
import { happens } from '../shared/triggers/rules/happens';
import { timeOf } from '../shared/triggers/time';

export const taskCompleted = triggerEvent({
	name: 'taskCompleted',
	fields: [
		{
			displayName:
				'This needs the list of tasks, which only a later revision of the API has. Polling each minute, expect a delay of up to 8 minutes for the 500 newest completed tasks. The first reading, like each later one, takes a minute for every 3,000.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		triggerOptions(startFrom),
	],
	subscribe: (): Subscription<Task> => ({
		source: sweep({
			request: { endpoint: API.tasks.list, query: { is_completed: true } },
			recentPages: 5,
		}),
		// A task that is opened again and completed again has another time.
		rule: happens(({ completed_at }) => ({
			at: timeOf(completed_at),
			instance: timeOf(completed_at),
		})),
	}),
});
