import type { ApiClient } from '../api/client';
import type { Walk } from '../api/pages';
import { walkPages } from '../api/pages';
import { API } from '../model/api';
import type { Patient } from '../model/records/people';
import type { PatientIndex } from '../verdicts/patientIndex';

/** For each client, the fewest requests that a sweep is known to take. The API gives no count. */
const knownLengths = new Map<string, number>();

/** A reading of every patient into an index, which can stop early and go on later. */
export class PatientSweep {
	private readonly walk: Walk<Patient>;
	private isFinished = false;
	private pages = 0;
	private reading = Promise.resolve();

	constructor(
		private readonly api: ApiClient,
		private readonly index: PatientIndex,
	) {
		this.walk = walkPages(api, { endpoint: API.patients.list });
	}

	/** Reads on, unless the whole would take more than `maxPages`. Says whether it has everyone. */
	async finishWithin(maxPages: number): Promise<boolean> {
		this.reading = this.reading.then(async () => await this.readOn(maxPages));
		await this.reading;
		return this.isFinished;
	}

	private async readOn(maxPages: number): Promise<void> {
		const { fingerprint } = this.api.account;
		if ((knownLengths.get(fingerprint) ?? 1) > maxPages) return;
		while (!this.isFinished && this.pages < maxPages) {
			const { value: page } = await this.walk.next();
			if (!page) return;
			for (const patient of page.records) this.index.add(patient);
			this.isFinished = page.isLast;
			this.pages = page.isFirst ? 1 : this.pages + 1;
			knownLengths.set(fingerprint, this.pages + (page.isLast ? 0 : 1));
		}
	}
}
