import { fields, required } from '../shared/fields/field';
import { listId } from '../shared/fields/locators';
import { asSent } from '../shared/model/shape';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { triggerOptions } from '../shared/triggers/fields';
import { compare } from '../shared/triggers/rules/changes';
import type { Rule, Situation } from '../shared/triggers/rules/rule';
import { isHistory } from '../shared/triggers/rules/rule';
import { timeOf } from '../shared/triggers/time';
import type { Membership } from './memberSource';
import { membersOf } from './memberSource';

type Side = 'in' | 'out';

const memberFields = fields(
	required(listId),
	{
		displayName:
			'Changes can only be found by reading the whole list and comparing. The first reading, like each later one, takes a minute for every 3,000 members. A member counts as removed once two readings have missed them.',
		name: 'delayNotice',
		type: 'notice',
		default: '',
	},
	triggerOptions(),
);

/** A member's time of creation says when they joined, unless the member is the patient. */
function hasJustJoined({ id, patientId, member }: Membership, situation: Situation): boolean {
	const isUndated = member?.object === 'patient' || (id !== patientId && !member?.created_at);
	return isUndated ? situation.hasBaseline : !isHistory(timeOf(member?.created_at), situation);
}

function moves(to: Side): Rule<Membership> {
	return {
		judge(record, situation) {
			const side: Side = record.member ? 'in' : 'out';
			const { previous, note, hit } = compare(record, side, situation);
			if (previous === side) return { notes: [note] };
			if (side === to && (previous || hasJustJoined(record, situation))) {
				return { notes: [note], hits: [{ ...hit, at: situation.now }] };
			}
			return { notes: [note], save: situation.hasBaseline ? 'now' : 'later' };
		},
		example: (record, now) => ({
			record: to === 'in' ? record : { ...record, member: undefined },
			at: now,
		}),
	};
}

function membership(list_id: string, to: Side): Subscription<Membership> {
	return {
		source: membersOf(list_id),
		rule: moves(to),
		json: ({ id, patientId, member }) => ({
			...(member && asSent(member)),
			id,
			list_id,
			patient_id: patientId,
		}),
	};
}

export const listMemberAdded = triggerEvent({
	name: 'listMemberAdded',
	fields: memberFields,
	subscribe: (settings) => membership(settings.listId, 'in'),
});

export const listMemberRemoved = triggerEvent({
	name: 'listMemberRemoved',
	fields: memberFields,
	subscribe: (settings) => membership(settings.listId, 'out'),
});
