import { filters, simplify } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { answersByTitle } from '../shared/model/answers';
import type { FormResponse } from '../shared/model/records/forms';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { isWanted, startFrom, triggerOptions } from '../shared/triggers/fields';
import { happens } from '../shared/triggers/rules/happens';
import { latest, timeOf } from '../shared/triggers/time';
import { digitalFormId, simplifyFormResponse } from './formResponse';
import { watchedResponses, watchFields } from './watchedPatients';

const minimumScore = field({
	displayName: 'Minimum Score',
	name: 'minimumScore',
	type: 'number',
	default: 0,
	description: 'Only responses with at least this total score. Those with no score are left out.',
});

export const formCompleted = triggerEvent({
	name: 'formCompleted',
	fields: [
		...watchFields,
		simplify,
		filters(digitalFormId, minimumScore),
		triggerOptions(startFrom),
	],
	subscribe: (settings): Subscription<FormResponse> => ({
		source: watchedResponses(settings),
		rule: happens(({ status, completed_at, updated_at }) => {
			if (status !== 'completed') return undefined;
			return completed_at ? { at: timeOf(completed_at) } : { at: timeOf(updated_at), lasts: true };
		}),
		matches: (response) =>
			isWanted(response.digital_form?.id, settings.digitalFormId) &&
			(settings.minimumScore === undefined ||
				(response.total_score ?? NaN) >= settings.minimumScore),
		simplify: simplifyFormResponse,
		extras: ({ record }) => ({ answers_by_title: answersByTitle(record) }),
	}),
});

export const formOverdue = triggerEvent({
	name: 'formOverdue',
	fields: [...watchFields, simplify, filters(digitalFormId), triggerOptions()],
	subscribe: (settings): Subscription<FormResponse> => ({
		source: watchedResponses(settings),
		rule: happens(({ status, due_at, created_at, updated_at }, now) => {
			// A form that was begun may keep the status `partially_completed` past its time.
			const due = timeOf(due_at);
			const isLate = status !== 'completed' && due <= now;
			if (isLate) return { at: latest(due, timeOf(created_at)), about: due };
			return status === 'overdue' ? { at: timeOf(updated_at), lasts: true } : undefined;
		}),
		matches: (response) => isWanted(response.digital_form?.id, settings.digitalFormId),
		simplify: simplifyFormResponse,
	}),
});
