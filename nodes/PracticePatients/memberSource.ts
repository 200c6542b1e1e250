import { API } from '../shared/model/api';
import { memberPatientId } from '../shared/model/owners';
import type { ListMember } from '../shared/model/records/people';
import { pageKey } from '../shared/triggers/feeds/pages';
import type { Lane, Reader } from '../shared/triggers/feeds/reader';
import type { Coverage, Follower, Show, Source, Start } from '../shared/triggers/feeds/source';
import type { LanePlan, SavedLanes, Walk } from '../shared/triggers/feeds/walk';
import { coverageOf, resumeWalk } from '../shared/triggers/feeds/walk';
import type { Vault } from '../shared/values/vault';

/** A patient's place on a list. Once they have left it, only the ids are known. */
export interface Membership {
	id: string;
	patientId: string;
	member?: ListMember;
}

interface SavedMembers extends SavedLanes {
	/** Sealed: an event must name a patient who is no longer there to be read. */
	members?: string;
}

interface Known {
	patientId: string;
	/** How many whole readings in a row have not shown the member. */
	misses: number;
}

/** A list that shifts under a reading can hide a member from it, but hardly from the next too. */
const MISSES_TO_LEAVE = 2;

class MemberFollower implements Follower<Membership> {
	private readonly walk: Walk;
	private readonly known: Map<string, Known>;

	constructor(
		private readonly plan: LanePlan<ListMember>,
		start: Start,
	) {
		const { members } = (start.saved ?? {}) as SavedMembers;
		const pairs = JSON.parse((members && start.vault.open(members)) ?? '[]') as string[][];
		this.walk = resumeWalk(start, plan.name);
		// A reading that is resumed may have shown them before the restart.
		const misses = this.walk.pass ? -1 : 0;
		this.known = new Map(pairs.map(([id = '', patientId = '']) => [id, { patientId, misses }]));
	}

	lanes(reader: Reader, show: Show<Membership>): Lane[] {
		const { known, plan } = this;
		const lane = this.walk.lane(
			reader,
			() => plan,
			({ answer, endsPass }) => {
				for (const member of answer.reply.records.filter(({ id }) => id)) {
					const patientId = memberPatientId(member);
					known.set(member.id, { patientId, misses: -1 });
					show([{ id: member.id, patientId, member }], answer);
				}
				for (const [id, each] of endsPass ? known : []) {
					if (++each.misses < MISSES_TO_LEAVE) continue;
					known.delete(id);
					show([{ id, patientId: each.patientId }], answer);
				}
			},
		);
		return [lane];
	}

	coverage(): Coverage {
		return coverageOf(this.walk);
	}

	save(vault: Vault): SavedMembers {
		const pairs = [...this.known].map(([id, { patientId }]) => [id, patientId]);
		const lanes = { [this.plan.name]: this.walk.save(vault) };
		return { lanes, members: vault.seal(JSON.stringify(pairs)) };
	}
}

/** Shows each member at every reading, and each one who has left once. */
export function membersOf(listId: string): Source<Membership> {
	const request = { endpoint: API.listMembers.list, ids: { list_id: listId } };
	const plan: LanePlan<ListMember> = { name: 'all', urgency: 'routine', lists: () => [request] };
	return {
		feed: pageKey(request),
		// A member's id may be the patient's, and come back at any time.
		memoryMs: Infinity,
		follow: (start) => new MemberFollower(plan, start),
	};
}
