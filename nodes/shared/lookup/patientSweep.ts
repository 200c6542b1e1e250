import type { ApiClient } from '../api/client';
import type { Walk } from '../api/pages';
import { walkPages } from '../api/pages';
import { API } from '../model/api';
import type { Patient } from '../model/records/people';
import type { Detail } from './patientDetails';
import { heldKeys } from './patientDetails';

/** For each client, the fewest requests that a sweep is known to take. The API gives no count. */
const knownLengths = new Map<string, number>();

/** A reading of every patient, which can stop early and go on later. */
export class PatientSweep {
	private readonly patients = new Map<string, Patient>();
	private readonly indexes = new Map<Detail, Map<string, Patient[]>>();
	private readonly walk: Walk<Patient>;
	private isFinished = false;
	private pages = 0;
	private reading = Promise.resolve();

	constructor(private readonly api: ApiClient) {
		this.walk = walkPages(api, { endpoint: API.patients.list });
	}

	/** Reads on, unless the whole would take more than `maxPages`. Says whether it has everyone. */
	async finishWithin(maxPages: number): Promise<boolean> {
		this.reading = this.reading.then(async () => await this.readOn(maxPages));
		await this.reading;
		return this.isFinished;
	}

	/** For a finished sweep. */
	patientsWith(detail: Detail, keys: string[]): Patient[] {
		const index = this.indexes.get(detail) ?? this.indexBy(detail);
		return keys.flatMap((key) => index.get(key) ?? []);
	}

	private async readOn(maxPages: number): Promise<void> {
		const { fingerprint } = this.api.account;
		if ((knownLengths.get(fingerprint) ?? 1) > maxPages) return;
		while (!this.isFinished && this.pages < maxPages) {
			const { value: page } = await this.walk.next();
			if (!page) return;
			for (const patient of page.records) this.patients.set(patient.id, patient);
			this.isFinished = page.isLast;
			this.pages = page.isFirst ? 1 : this.pages + 1;
			knownLengths.set(fingerprint, this.pages + (page.isLast ? 0 : 1));
		}
	}

	private indexBy(detail: Detail): Map<string, Patient[]> {
		const index = new Map<string, Patient[]>();
		for (const patient of this.patients.values()) {
			for (const key of new Set(heldKeys(patient, detail))) {
				if (!index.get(key)?.push(patient)) index.set(key, [patient]);
			}
		}
		this.indexes.set(detail, index);
		return index;
	}
}
