import type { ApiClient } from '../api/client';
import { readLists } from '../api/pages';
import { API } from '../model/api';
import type { Patient } from '../model/records/people';
import { storedE164 } from '../values/phones';
import type { Comparison, Detail, PatientDetails } from './patientDetails';
import { comparePatient, detailsGiven, givenKeys, NAME_DETAILS } from './patientDetails';
import { PatientSweep } from './patientSweep';

export interface PatientMatch {
	/** Those with whom every detail agrees: one is found, and several are ambiguous. */
	patients: Patient[];
	/**
	 * Those who may be meant although a detail differs or is not on record: they have the name and
	 * the detail searched by, or the NHS or patient number. Only a sweep shows everyone with a number.
	 */
	nearMatches: Comparison[];
}

/**
 * The filters, best first. That for a phone knows only a patient's main number. Names are not among
 * them: the API matches those exactly, so "Zoe" would miss Zoë, and finding one Zoe would not show
 * that she is the only one.
 */
const FILTERS = {
	dateOfBirth: 'date_of_birth',
	email: 'email',
	phoneNumber: 'phone_number',
} as const;
const NUMBERS: Detail[] = ['nhsNumber', 'patientNumber'];

type Searchable = keyof typeof FILTERS;

function searchableDetail(details: PatientDetails): Searchable | undefined {
	return (Object.keys(FILTERS) as Searchable[]).find((detail) => details[detail]);
}

function isNear({ agrees, differs, lacks }: Comparison): boolean {
	const isName = (detail: Detail): boolean => NAME_DETAILS.includes(detail);
	if (differs.length + lacks.length === 0) return false;
	if (agrees.some((detail) => NUMBERS.includes(detail))) return true;
	return agrees.some(isName) && ![...differs, ...lacks].some(isName);
}

function matchAmong(candidates: Patient[], details: PatientDetails): PatientMatch {
	const comparisons = [...new Set(candidates)].map((patient) => comparePatient(patient, details));
	return {
		patients: comparisons
			.filter(({ differs, lacks }) => differs.length + lacks.length === 0)
			.map(({ patient }) => patient),
		nearMatches: comparisons.filter(isNear),
	};
}

/**
 * Matches the rows of one node run, by a search each or by one sweep. A practice's size is unknown
 * until it has been swept, so a sweep is given up once it would cost as much as the searches.
 */
export class PatientMatcher {
	private readonly sweep: PatientSweep;
	private readonly searches = new Map<string, Promise<Patient[]>>();

	/** @param searchCount How many searches the run's rows would take; `Infinity` forces a sweep. */
	constructor(
		private readonly api: ApiClient,
		private readonly searchCount: number,
	) {
		this.sweep = new PatientSweep(api);
	}

	/** Details with no value are left aside, and with none at all nobody matches. */
	async match(details: PatientDetails): Promise<PatientMatch> {
		const searchable = searchableDetail(details);
		const candidates = await this.candidatesFor(details, searchable);
		if (searchable !== 'phoneNumber') return matchAmong(candidates, details);

		// A sweep must answer as a search does, or the number of rows would decide who is found.
		const hasAsMain = ({ phone_number }: Patient): boolean =>
			storedE164(phone_number) === details.phoneNumber;
		const match = matchAmong(candidates.filter(hasAsMain), details);
		if (match.patients.length > 0 || detailsGiven(details).length === 1) return match;
		return matchAmong(await this.candidatesFor(details), details);
	}

	private async candidatesFor(
		details: PatientDetails,
		searchable?: Searchable,
	): Promise<Patient[]> {
		const [firstGiven] = detailsGiven(details);
		if (!firstGiven) return [];
		const isSwept = await this.sweep.finishWithin(searchable ? this.searchCount - 1 : Infinity);
		if (searchable && !isSwept) return await this.search(FILTERS[searchable], details[searchable]);
		return [searchable ?? firstGiven, ...NUMBERS].flatMap((detail) =>
			this.sweep.patientsWith(detail, givenKeys(details, detail)),
		);
	}

	private async search(filter: string, value?: string): Promise<Patient[]> {
		const key = `${filter}=${value}`;
		const found =
			this.searches.get(key) ??
			readLists(this.api, [{ endpoint: API.patients.list, query: { [filter]: value } }]);
		this.searches.set(key, found);
		return await found;
	}
}

/** One match for each row. */
export async function matchPatients(
	api: ApiClient,
	rows: PatientDetails[],
): Promise<PatientMatch[]> {
	const searches = rows
		.filter((row) => detailsGiven(row).length > 0)
		.map((row) => {
			const detail = searchableDetail(row);
			return detail && row[detail];
		});
	const searchCount = searches.includes(undefined) ? Infinity : new Set(searches).size;
	const matcher = new PatientMatcher(api, searchCount);
	const matches: PatientMatch[] = [];
	for (const row of rows) matches.push(await matcher.match(row));
	return matches;
}
