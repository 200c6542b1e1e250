import { Failure } from '../shared/api/failure';
import type { Page } from '../shared/api/pages';
import { API } from '../shared/model/api';
import { ownerIds } from '../shared/model/owners';
import type { FormResponse } from '../shared/model/records/forms';
import { readOn } from '../shared/triggers/sources/pages';
import type {
	Follower,
	Lane,
	LookQueue,
	PassPlan,
	Priority,
	Source,
	Trigger,
	Turn,
} from '../shared/triggers/sources/source';
import type { Listing, Watched } from './patientTurns';
import { PatientTurns } from './patientTurns';
import { sentForms } from './sentForms';

/** Whom to watch. */
export interface Roster<R> {
	/** Triggers whose rosters have one name share their reading. */
	name: string;
	lists: PassPlan<R>['lists'];
	patientsIn(records: R[]): Listing[];
	/** Finds those who join while a long sweep goes on. */
	news?: PassPlan<R>;
	/** The user named these patients, and must hear of one that does not exist. */
	chosen?: Listing[];
	hasEveryone?: true;
}

/** At the usual 30, the forms of 1,250 patients could not be read within 30 minutes. */
const MAX_REQUESTS = 60;
/** A bulk sending must leave room for the other patients. */
const MAX_SENT_LOOKS = 15;
/** So many failures in a row are the API's, not one patient's. */
const MAX_FAILURES = 3;

type Reply = Page<FormResponse> | Failure;

function follow<R>(roster: Roster<R>, trigger: Trigger<FormResponse>): Follower {
	const turns = trigger.shared(PatientTurns);
	turns.recall(trigger.saved);

	const take: Lane<R>['take'] = ({ records }) =>
		turns.list(roster.patientsIn(records), trigger.now());
	const lanes: Array<Lane<R>> = [
		{
			name: 'news',
			isShortcut: true,
			plan: () => (turns.size > MAX_REQUESTS ? roster.news : undefined),
			take,
		},
		{
			name: 'roster',
			plan: () => ({ priority: 'routine', lists: roster.lists }),
			begin: ({ now }) => turns.list(roster.chosen ?? [], now),
			take,
			// The roster is not saved, so a pass through it ends only once all its patients were seen.
			isBusy: () => turns.isSweeping,
			end: ({ now }) => turns.dropUnlistedSince(now),
		},
	];

	function queueOf(priority: Priority, next: () => Watched | undefined): LookQueue {
		let failures = 0;
		const begun = new Set<Watched>();
		return () => {
			const patient = failures < MAX_FAILURES ? next() : undefined;
			if (!patient) return undefined;
			const request = { endpoint: API.formResponses.list, query: { patient_id: patient.id } };
			return {
				topic: patient.id,
				priority,
				send: async (api) => await readOn(api, request, patient.place, !begun.has(patient)),
				take(reply: Reply) {
					begun.add(patient);
					const isFault = reply instanceof Failure && reply.status !== 404;
					failures = isFault ? failures + 1 : 0;
					// After a fault, as one from whom a form is awaited, the patient is tried again soon.
					if (reply instanceof Failure) turns.finish(patient, isFault);
					else turns.notePage(patient, reply, trigger.now());
				},
			};
		};
	}

	async function looks(turn: Turn): Promise<LookQueue[]> {
		const lookedAt = (): Set<string> => new Set(turn.looks().map(({ topic }) => topic));
		const sent = await sentForms(turn.api);
		turns.beginPoll();
		const nextSent = (): Watched | undefined =>
			turn.looks().filter(({ priority }) => priority === 'live').length < MAX_SENT_LOOKS
				? turns.nextSent(sent, lookedAt(), roster.hasEveryone)
				: undefined;
		return [
			queueOf('live', nextSent),
			queueOf('routine', () => turns.next(trigger.now(), lookedAt())),
		];
	}

	return {
		lanes,
		looks,
		hear(patientId, reply: Reply) {
			if (!(reply instanceof Failure)) return void trigger.show(reply.records);
			if (reply.status !== 404) return reply;
			return (
				roster.chosen && reply.with({ message: `The chosen patient ${patientId} was not found` })
			);
		},
		save: () => turns.save(),
	};
}

/** Form responses can only be listed one patient at a time. */
export function responsesOf<R>(roster: Roster<R>): Source<FormResponse> {
	const { chosen } = roster;
	return {
		list: `${API.formResponses.list.path} ${roster.name}`,
		// A patient may join the roster at any time, and bring events of any age.
		memoryMs: Infinity,
		maxRequests: MAX_REQUESTS,
		covers:
			chosen && ((response) => chosen.some(({ id }) => ownerIds(response, 'patient').includes(id))),
		follow: (trigger) => follow(roster, trigger),
	};
}
