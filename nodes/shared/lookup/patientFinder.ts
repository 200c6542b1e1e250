import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../api/client';
import { Failure, settle } from '../api/failure';
import { readLists } from '../api/pages';
import { API } from '../model/api';
import type { Patient } from '../model/records/people';
import { storedE164 } from '../values/phones';
import type { Detail, PatientDetails } from '../verdicts/patientDetails';
import { CONTACTS, detailsGiven, NUMBERS } from '../verdicts/patientDetails';
import { PatientIndex } from '../verdicts/patientIndex';
import type { PatientMatch, Proof } from '../verdicts/patientMatch';
import { matchAmong } from '../verdicts/patientMatch';
import { contactSearches, firstSearches, furtherSearches } from './patientSearches';
import { PatientSweep } from './patientSweep';

/**
 * Only a sweep shows a stranger who has the NHS number, or a Zoë Müller to one who asks for Zoe
 * Muller with a slip in her date of birth. In a larger practice it would add minutes to each new patient.
 */
const MAX_PAGES_TO_BE_SURE = 20;

/** Whether someone is the same, and has each of these details that was given. */
function isFoundBy(
	{ same }: PatientMatch,
	details: PatientDetails,
	wanted: readonly Detail[],
): boolean {
	const given = detailsGiven(details).filter((detail) => wanted.includes(detail));
	return same.some(({ agrees }) => given.every((detail) => agrees.includes(detail)));
}

/** Fetches the patients that the rows of one node run may mean, by searches or by one sweep. */
export class PatientFinder {
	private readonly known = new PatientIndex();
	private readonly searches = new Map<string, Promise<Patient[]>>();
	private sweep: PatientSweep;

	constructor(private readonly api: ApiClient) {
		this.sweep = new PatientSweep(api, this.known);
	}

	/**
	 * A practice's size is unknown until it has been swept, so a sweep is given up once it would cost
	 * as much as the `searchCount` searches that the run's rows would take. `Infinity` forces one.
	 */
	async match(
		details: PatientDetails,
		searchCount: number,
		isProof?: Proof,
	): Promise<PatientMatch> {
		const [first, second] = detailsGiven(details);
		if (!first) return { same: [], similar: [] };
		const isSearchable = firstSearches(details).length > 0;
		const isSwept = await this.sweep.finishWithin(isSearchable ? searchCount - 1 : Infinity);
		if (first === 'phoneNumber' && !second) return await this.matchPhone(details, isSwept);
		if (isSwept) return this.matchKnown(details, isProof);

		const match = await this.matchBySearch(details, isProof);
		if (match.same.length > 0 || details.dateOfBirth || details.email) return match;
		// The API may search only a patient's main number.
		await this.sweep.finishWithin(Infinity);
		return this.matchKnown(details, isProof);
	}

	/**
	 * Asks the API even after a sweep, so it sees those who were registered since.
	 * @param rehearsed Those whom a dry run would have registered.
	 */
	async matchBySearch(
		details: PatientDetails,
		isProof?: Proof,
		rehearsed?: PatientIndex,
	): Promise<PatientMatch> {
		const [first, further] = [firstSearches(details), furtherSearches(details)];
		await this.search(first);
		const match = this.matchKnown(details, isProof, rehearsed);
		// Whoever could outrank this patient would have been in the same answer.
		const deciding = details.dateOfBirth ? (['dateOfBirth'] as const) : details.email && CONTACTS;
		if (deciding && isFoundBy(match, details, [...deciding, ...NUMBERS])) return match;

		await this.search(further);
		const hasOnlyNumber =
			first.length + further.length === 0 && NUMBERS.some((number) => details[number]);
		const isSwept = await this.sweep.finishWithin(hasOnlyNumber ? Infinity : MAX_PAGES_TO_BE_SURE);
		if (!isSwept) await this.search(contactSearches(details));
		return this.matchKnown(details, isProof, rehearsed);
	}

	/** Counts a patient whom the API may not list yet. */
	add(patient: Patient): void {
		this.known.add(patient);
	}

	knows(id: string): boolean {
		return this.known.has(id);
	}

	/** Reads one patient afresh, whom the API may not list yet, or may have deleted. */
	async fetch(patient_id: string): Promise<void> {
		const request = { endpoint: API.patients.get, ids: { patient_id } };
		const response = await settle(async () => await this.api.send(request));
		if (!(response instanceof Failure)) this.known.add(response.body);
		else if (response.status !== 404) throw response;
	}

	forgetSearches(): void {
		this.searches.clear();
	}

	/** A read that has failed fails every later row that needs it, until this is called. */
	forgetFailures(): void {
		this.forgetSearches();
		this.sweep = new PatientSweep(this.api, this.known);
	}

	/** Among those whom it has read so far, with no request. */
	matchKnown(details: PatientDetails, isProof?: Proof, rehearsed?: PatientIndex): PatientMatch {
		const candidates = [this.known, rehearsed].flatMap(
			(index) => index?.candidatesFor(details) ?? [],
		);
		return matchAmong(candidates, details, isProof);
	}

	/** The API's answer comes first, however many rows there are. It may leave out second numbers. */
	private async matchPhone(details: PatientDetails, isSwept: boolean): Promise<PatientMatch> {
		const isMain = ({ phone_number }: Patient): boolean =>
			storedE164(phone_number) === details.phoneNumber;
		if (isSwept && this.known.candidatesFor(details).every(isMain)) return this.matchKnown(details);
		const [listed = []] = await this.search(firstSearches(details));
		if (listed.length > 0) return matchAmong(listed, details);
		const hasEveryone = isSwept || (await this.sweep.finishWithin(MAX_PAGES_TO_BE_SURE));
		return hasEveryone ? this.matchKnown(details) : { same: [], similar: [] };
	}

	private async search(queries: IDataObject[]): Promise<Patient[][]> {
		const answers: Patient[][] = [];
		for (const query of queries) {
			const key = JSON.stringify(query);
			const answer = this.searches.get(key) ?? this.read(query);
			this.searches.set(key, answer);
			answers.push(await answer);
		}
		return answers;
	}

	private async read(query: IDataObject): Promise<Patient[]> {
		const patients = await readLists(this.api, [{ endpoint: API.patients.list, query }]);
		for (const patient of patients) this.known.add(patient);
		return patients;
	}
}

/** How many searches these rows would take at the least. */
export function countSearches(rows: PatientDetails[]): number {
	const searches = rows.map(firstSearches);
	if (searches.some(({ length }) => length === 0)) return Infinity;
	return new Set(searches.flat().map((query) => JSON.stringify(query))).size;
}
