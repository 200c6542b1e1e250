import { Failure, settle } from '../shared/api/failure';
import type { Page } from '../shared/api/pages';
import { API } from '../shared/model/api';
import type { FormResponse } from '../shared/model/records/forms';
import type { Answer } from '../shared/triggers/feeds/feed';
import { askForPage } from '../shared/triggers/feeds/pages';
import type { Lane, Reader } from '../shared/triggers/feeds/reader';
import type { Coverage, Follower, Show, Source, Start } from '../shared/triggers/feeds/source';
import type { Urgency } from '../shared/triggers/feeds/urgency';
import type { LanePlan, SavedLanes, SavedWalk, Step, Walk } from '../shared/triggers/feeds/walk';
import { resumeWalk } from '../shared/triggers/feeds/walk';
import type { Vault } from '../shared/values/vault';
import type { Listing, SavedTurns, Watched } from './patientTurns';
import { PatientTurns } from './patientTurns';
import { sentForms } from './sentForms';

/** Whom to watch. */
export interface Roster<R> {
	/** Triggers whose rosters have one name share their reading. */
	name: string;
	lists: LanePlan<R>['lists'];
	patientsIn(records: R[]): Listing[];
	/** Finds those who join while a long sweep goes on. */
	news?: LanePlan<R>;
	/** The user named these patients, and must hear of one that does not exist. */
	chosen?: Listing[];
	hasEveryone?: true;
}

/** At the usual 30, the forms of 1,250 patients could not be read within 40 minutes. */
const MAX_REQUESTS = 60;
/** A bulk sending must leave room for the other patients. */
const MAX_SENT_LOOKS = 15;
/** So many failures in a row are the API's, not one patient's. */
const MAX_FAILURES = 3;
const TOPIC = 'patient ';

type Reply = Page<FormResponse> | Failure;

class ResponseFollower<R> implements Follower<FormResponse> {
	private readonly turns: PatientTurns;
	private readonly walks: { roster: Walk; news: Walk };
	/** The roster is not saved, so a pass through it counts only once all its patients were seen. */
	private swept: SavedWalk;
	private hasListed = false;

	constructor(
		private readonly roster: Roster<R>,
		start: Start,
	) {
		this.turns = new PatientTurns(start.saved);
		this.walks = { roster: resumeWalk(start, 'roster'), news: resumeWalk(start, 'news') };
		this.swept = this.walks.roster.save(start.vault);
	}

	async lanes(reader: Reader, show: Show<FormResponse>): Promise<Lane[]> {
		const { turns, walks, roster } = this;
		turns.beginPoll();
		if (!turns.isSweeping) turns.list(roster.chosen ?? [], reader.now());

		const heard = reader.newAnswers.filter(({ topic }) => topic?.startsWith(TOPIC));
		for (const answer of heard as Array<Answer<Reply>>) {
			reader.take(answer);
			const patient = turns.get(answer.topic?.slice(TOPIC.length) ?? '');
			this.absorb(reader, show, patient, answer.reply, answer);
		}

		const list = ({ answer }: Step<R>): void =>
			turns.list(roster.patientsIn(answer.reply.records), answer.at);
		const sent = await sentForms(reader.access);
		const sentLooks = heard.filter(({ urgency }) => urgency === 'live').length;
		const justSent = turns
			.justSent(sent, roster.hasEveryone)
			.slice(0, Math.max(0, MAX_SENT_LOOKS - sentLooks));
		return [
			this.lookLane(reader, show, 'live', () => justSent.find((each) => turns.isOpen(each))),
			walks.news.lane(reader, () => (turns.size > MAX_REQUESTS ? roster.news : undefined), list),
			walks.roster.lane(
				reader,
				() => this.rosterPlan(),
				(step) => {
					this.hasListed = true;
					list(step);
				},
			),
			this.lookLane(reader, show, 'routine', () => turns.next(reader.now())),
		];
	}

	coverage(): Coverage {
		const { pass, lastPassAt } = this.walks.roster;
		const underWaySince = pass?.startedAt ?? (this.turns.isSweeping ? lastPassAt : undefined);
		return { settledAt: this.swept.settledAt, hasBaseline: true, underWaySince };
	}

	save(vault: Vault): SavedLanes & SavedTurns {
		return {
			lanes: { roster: this.swept, news: this.walks.news.save(vault) },
			...this.turns.save(),
		};
	}

	/** The roster is read again once everyone on it has had a turn. */
	private rosterPlan(): LanePlan<R> {
		const { pass, settledAt, lastPassAt } = this.walks.roster;
		const { isSweeping } = this.turns;
		if (!pass && !isSweeping && lastPassAt !== this.swept.lastPassAt) {
			this.swept = { settledAt, lastPassAt };
			if (this.hasListed) this.turns.dropUnlistedSince(lastPassAt ?? 0);
		}
		const everyMinutes = isSweeping && this.hasListed ? Infinity : 0;
		return { name: 'roster', urgency: 'routine', everyMinutes, lists: this.roster.lists };
	}

	private lookLane(
		reader: Reader,
		show: Show<FormResponse>,
		urgency: Urgency,
		next: () => Watched | undefined,
	): Lane {
		let failures = 0;
		const lastOrders = new Map<Watched, number>();
		return async () => {
			const patient = failures < MAX_FAILURES ? next() : undefined;
			if (!patient) return false;
			const request = { endpoint: API.formResponses.list, query: { patient_id: patient.id } };
			const question = { urgency, topic: TOPIC + patient.id };
			const answer = await settle(
				async () =>
					await askForPage(reader, request, patient.place, question, lastOrders.get(patient)),
			);
			if (!answer) return false;

			failures = answer instanceof Failure && answer.status !== 404 ? failures + 1 : 0;
			if (answer instanceof Failure) {
				this.absorb(reader, show, patient, answer);
			} else {
				lastOrders.set(patient, answer.order);
				this.absorb(reader, show, patient, answer.reply, answer);
			}
			return true;
		};
	}

	/** One patient whose forms cannot be read must not hold up the others. */
	private absorb(
		reader: Reader,
		show: Show<FormResponse>,
		patient: Watched,
		reply: Reply,
		answer?: Answer,
	): void {
		if (!(reply instanceof Failure)) {
			if (answer) show(reply.records, answer);
			return this.turns.notePage(patient, reply, reader.now());
		}
		const isGone = reply.status === 404;
		// As one from whom a form is awaited, the patient is tried again soon.
		this.turns.finish(patient, !isGone);
		if (!isGone) reader.complain(reply);
		else if (this.roster.chosen) {
			reader.complain(reply.with({ message: `The chosen patient ${patient.id} was not found` }));
		}
	}
}

/** Form responses can only be listed one patient at a time. */
export function responsesOf<R>(roster: Roster<R>): Source<FormResponse> {
	return {
		feed: `${API.formResponses.list.path} ${roster.name}`,
		// A patient may join the roster at any time, and bring events of any age.
		memoryMs: Infinity,
		maxRequests: MAX_REQUESTS,
		follow: (start) => new ResponseFollower(roster, start),
	};
}
