import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import type { ListRequest } from '../../api/pages';
import type { PatientsProgress } from '../checkpoint';
import type { Lane, Source } from '../event';
import { shortHash, unpackHashes } from '../ledger';
import type { Scan } from '../scan';
import type { LanePlan } from './lists';
import { listLane, Pager } from './lists';

/** Whom to watch. */
export interface Roster {
	lists: LanePlan['lists'];
	patientIds(records: IDataObject[]): string[];
	/** The user named these patients, and must hear of one that does not exist. */
	isChosen?: true;
}

export interface PerPatient {
	roster: Roster;
	/** It is sent with a `patient_id`. */
	request: ListRequest;
	/** An event is expected of this record, so its patient is looked at more often. */
	isAwaited(record: IDataObject, now: number): boolean;
}

const MAX_AWAITED_PATIENTS = 2000;

class PatientSweep {
	private readonly progress: PatientsProgress;
	private readonly pager: Pager;
	/** Nobody is looked at twice in a poll. */
	private readonly lookedAt = new Set<string>();

	constructor(
		private readonly scan: Scan,
		private readonly plan: PerPatient,
	) {
		this.progress = scan.checkpoint.patients ??= { queue: [], found: '', awaited: [], looks: {} };
		this.pager = new Pager(scan);
	}

	awaitedLane(): Lane {
		return async () => {
			const [patient] = this.progress.awaited;
			if (!patient || this.lookedAt.has(patient)) return false;
			await this.look(patient, 'awaited');
			return true;
		};
	}

	rosterLane(): Lane {
		const { queue } = this.progress;
		const { lists } = this.plan.roster;
		const readRoster = listLane(this.scan, { name: 'roster', lists }, (records, endsPass) =>
			this.enqueue(records, endsPass),
		);
		return async () => {
			const [patient] = queue;
			if (!patient) return (await readRoster()) || queue.length > 0;
			if (this.lookedAt.has(patient) || (await this.look(patient, 'queue'))) queue.shift();
			return true;
		};
	}

	private enqueue(records: IDataObject[], endsPass: boolean): void {
		const { progress } = this;
		const found = new Set(unpackHashes(progress.found));
		for (const patient of this.plan.roster.patientIds(records)) {
			const hash = shortHash(patient);
			if (!found.has(hash)) progress.queue.push(patient);
			found.add(hash);
		}
		progress.found = endsPass ? '' : [...found].join('');
		if (endsPass) progress.awaited = progress.awaited.filter((id) => found.has(shortHash(id)));
	}

	/** Reads a page of the patient's records, and says whether it was the last. */
	private async look(patient: string, turn: 'queue' | 'awaited'): Promise<boolean> {
		const { scan, plan, progress } = this;
		const begun = progress.looks[turn]?.patient === patient ? progress.looks[turn] : undefined;
		const request = { ...plan.request, query: { patient_id: patient } };
		const page = await settle(async () => await this.pager.read(request, begun?.position));
		if (page instanceof Failure) return this.passOver(patient, turn, page);

		const { records, next } = page;
		records.forEach((record) => scan.see(record));
		const isAwaited =
			begun?.isAwaited || records.some((record) => plan.isAwaited(record, scan.api.now()));
		progress.looks[turn] = next && { patient, position: next, isAwaited };
		if (!next) this.finish(patient, isAwaited);
		return !next;
	}

	/** One patient whose records cannot be read must not hold up the others. */
	private passOver(patient: string, turn: 'queue' | 'awaited', failure: Failure): true {
		if (failure.kind === 'throttled') throw failure;
		const isGone = failure.status === 404;
		this.progress.looks[turn] = undefined;
		this.finish(patient, !isGone);
		if (isGone && this.plan.roster.isChosen) {
			this.scan.complain(failure.with({ message: `The chosen patient ${patient} was not found` }));
		}
		if (isGone) return true;

		// Now awaited, the patient is tried again soon.
		if (turn === 'queue') this.progress.queue.shift();
		throw failure;
	}

	private finish(patient: string, isAwaited: boolean): void {
		this.lookedAt.add(patient);
		const others = this.progress.awaited.filter((id) => id !== patient);
		this.progress.awaited = isAwaited ? [...others, patient].slice(-MAX_AWAITED_PATIENTS) : others;
	}
}

/** Records that can only be listed one patient at a time. */
export function perPatient(plan: PerPatient): Source {
	return {
		// A patient may join the roster at any time, and bring events of any age.
		memoryMs: Infinity,
		lanes: (scan) => {
			const sweep = new PatientSweep(scan, plan);
			return [sweep.awaitedLane(), sweep.rosterLane()];
		},
	};
}
