import type { IDataObject } from 'n8n-workflow';

import { recordOf } from '../shared/api/json';
import { DAY_MS } from '../shared/api/windows';
import { filters, simplify } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import type { Source, TriggerEvent } from '../shared/polling/event';
import { isWanted, triggerOptions } from '../shared/polling/fields';
import { happens } from '../shared/polling/rules';
import { perPatient } from '../shared/polling/sources/perPatient';
import { latest, timeOf } from '../shared/polling/time';
import { answersByTitle } from './answers';
import { digitalFormId, simplifyFormResponse } from './formResponse';
import { rosterOf, watchFields } from './watchedPatients';

/** A form that has been ignored for this long is no likelier to come back than any other. */
const AWAITED_MS = 30 * DAY_MS;

const minimumScore: Field = {
	displayName: 'Minimum Score',
	name: 'minimumScore',
	type: 'number',
	default: 0,
	description: 'Only responses with at least this total score. Those with no score are left out.',
};

function isWantedForm(response: IDataObject, settings: IDataObject): boolean {
	return isWanted(recordOf(response.digital_form).id, settings.digitalFormId);
}

function responses(settings: IDataObject, isSettled: (response: IDataObject) => boolean): Source {
	return perPatient({
		roster: rosterOf(settings),
		request: { path: '/v1/digital_form_responses' },
		isAwaited: (response, now) =>
			!isSettled(response) &&
			isWantedForm(response, settings) &&
			now - latest(timeOf(response.created_at), timeOf(response.due_at)) < AWAITED_MS,
	});
}

export const formCompleted: TriggerEvent = {
	name: 'formCompleted',
	fields: [...watchFields, simplify, filters(digitalFormId, minimumScore), triggerOptions()],
	watch: (settings) => ({
		source: responses(settings, ({ status }) => status === 'completed'),
		rule: happens(({ status, completed_at, updated_at }) => {
			if (status !== 'completed') return undefined;
			return completed_at ? { at: timeOf(completed_at) } : { at: timeOf(updated_at), lasts: true };
		}),
		matches: (response) =>
			isWantedForm(response, settings) &&
			(settings.minimumScore === undefined ||
				Number(response.total_score ?? NaN) >= Number(settings.minimumScore)),
		simplify: simplifyFormResponse,
		extras: ({ record }) => ({ answers_by_title: answersByTitle(record) }),
	}),
};

export const formOverdue: TriggerEvent = {
	name: 'formOverdue',
	fields: [...watchFields, simplify, filters(digitalFormId), triggerOptions()],
	watch: (settings) => ({
		source: responses(
			settings,
			({ status, due_at }) => status === 'completed' || status === 'overdue' || !due_at,
		),
		rule: happens(({ status, due_at, created_at, updated_at }, { now }) => {
			// A form that was begun may keep the status `partially_completed` past its time.
			const isLate = status !== 'completed' && timeOf(due_at) <= now;
			if (isLate) return { at: latest(timeOf(due_at), timeOf(created_at)) };
			return status === 'overdue' ? { at: timeOf(updated_at), lasts: true } : undefined;
		}),
		matches: (response) => isWantedForm(response, settings),
		simplify: simplifyFormResponse,
	}),
};
