import { API } from '../shared/model/api';
import { memberPatientId } from '../shared/model/owners';
import type { ListMember } from '../shared/model/records/people';
import { listKey } from '../shared/triggers/sources/pages';
import type { Lane, Source } from '../shared/triggers/sources/source';

/** A patient's place on a list. Once they have left it, only the ids are known. */
export interface Membership {
	id: string;
	patientId: string;
	member?: ListMember;
}

interface SavedMembers {
	/** Sealed: an event must name a patient who is no longer there to be read. */
	members?: string;
}

/** A list that shifts under a reading can hide a member from it, but hardly from the next too. */
const MISSES_TO_LEAVE = 2;
/** The reading that is under way has shown the member. */
const SHOWN = -1;

/** Shows each member at every reading, and each one who has left once. */
export function membersOf(listId: string): Source<Membership> {
	const request = { endpoint: API.listMembers.list, ids: { list_id: listId } };
	return {
		list: listKey(request),
		subject: listId,
		// A member's id may be the patient's, and come back at any time.
		memoryMs: Infinity,
		follow(trigger) {
			const { members }: SavedMembers = trigger.saved ?? {};
			const pairs = JSON.parse((members && trigger.vault.open(members)) ?? '[]') as string[][];
			// A reading that is resumed may have shown them before the restart.
			const known = new Map(
				pairs.map(([id = '', patientId = '']) => [id, { patientId, misses: SHOWN }]),
			);
			const lane: Lane<ListMember> = {
				name: 'all',
				plan: () => ({ priority: 'routine', lists: () => [request] }),
				begin() {
					for (const each of known.values()) each.misses = Math.max(0, each.misses);
				},
				take({ records }) {
					const shown = records
						.filter(({ id }) => id)
						.map((member) => ({ id: member.id, patientId: memberPatientId(member), member }));
					for (const { id, patientId } of shown) known.set(id, { patientId, misses: SHOWN });
					trigger.show(shown);
				},
				end() {
					for (const [id, each] of known) {
						if (++each.misses < MISSES_TO_LEAVE) continue;
						known.delete(id);
						trigger.show([{ id, patientId: each.patientId }]);
					}
				},
			};
			const save = (): SavedMembers => ({
				members: trigger.vault.seal(
					JSON.stringify([...known].map(([id, { patientId }]) => [id, patientId])),
				),
			});
			return { lanes: [lane], save };
		},
	};
}
