import type { Patient } from '../model/records/people';
import { nameWords } from '../values/names';
import { nameForms } from './nameForms';
import type { Keys, PatientDetails, Trait } from './patientDetails';
import { CONTACTS, givenKeys, heldKeys, NUMBERS } from './patientDetails';
import { slipKeys, withDayAndMonthSwapped } from './slips';

/** To judge this many is quicker than to index them. */
const MAX_UNINDEXED = 8;

/** The patients of a list that only grows, by key. It reads no patient until it is asked. */
class Lookup {
	private readonly groups = new Map<string, Patient[]>();
	private read = 0;

	constructor(
		private readonly patients: Patient[],
		private readonly keysOf: (patient: Patient) => string[],
	) {}

	get(key: string): Patient[] {
		for (const patient of this.patients.slice(this.read)) {
			for (const own of new Set(this.keysOf(patient)))
				if (!this.groups.get(own)?.push(patient)) this.groups.set(own, [patient]);
		}
		this.read = this.patients.length;
		return this.groups.get(key) ?? [];
	}
}

/** Among the many who share a trait, those who are not different share one of these keys too. */
interface Sieve {
	held: (keys: Keys, patient: Patient) => string[];
	/** With none, nobody can be ruled out. */
	given: (keys: Keys) => string[];
}

const marked = (mark: string, keys: string[]): string[] => keys.map((key) => `${mark} ${key}`);
const contactsOf = (keys: Keys): string[] => CONTACTS.flatMap(keys);

const SIEVES: Partial<Record<Trait, Sieve>> = {
	dateOfBirth: {
		held(keys, { first_name }) {
			const { full, short } = nameForms(keys('words'));
			const [firstName = ''] = nameWords(first_name ?? '');
			return [
				...keys('wholeName').flatMap(slipKeys),
				...marked('full', full),
				...marked('short', short),
				...marked('part', [...keys('firstName'), ...keys('lastName')]),
				...marked(firstName, contactsOf(keys)),
				...contactsOf(keys).flatMap((contact) => marked(contact, keys('firstName'))),
			];
		},
		given(keys) {
			const { full, short } = nameForms(keys('words'));
			const parts = [...keys('firstName'), ...keys('lastName')];
			if (keys('wholeName').length === 0) return marked('part', parts);
			return [
				...keys('wholeName').flatMap(slipKeys),
				...marked('short', full),
				...marked('full', short),
				...marked('part', keys('fullName')),
				...keys('words').flatMap((word) => marked(word, contactsOf(keys))),
				...contactsOf(keys).flatMap((contact) => marked(contact, keys('firstName'))),
			];
		},
	},
	wholeName: {
		held: (keys) => [...slipKeys(keys('dateOfBirth')[0] ?? 'unknown'), ...contactsOf(keys)],
		given: (keys) =>
			keys('dateOfBirth').flatMap((date) => [
				...slipKeys(date),
				withDayAndMonthSwapped(date),
				'unknown',
				...contactsOf(keys),
			]),
	},
};

/** Whoever is the same or doubtful shares one of these traits with the details. */
export function tellingTraits(details: PatientDetails): Trait[] {
	const hasName = givenKeys(details)('wholeName').length > 0;
	if (hasName) return [...NUMBERS, 'wholeName', 'dateOfBirth'];
	const hasPartOfName = details.firstName ?? details.lastName;
	return details.dateOfBirth && hasPartOfName
		? [...NUMBERS, 'dateOfBirth']
		: [...NUMBERS, ...CONTACTS];
}

/** Gives the few patients who are worth judging, however many share a birthday or a name. */
export class PatientIndex {
	private readonly latest = new Map<string, Patient>();
	private readonly all: Patient[] = [];
	private readonly byTrait = new Map<Trait, Lookup>();
	private readonly crowds = new Map<Patient[], Lookup>();

	/** A patient takes the place of an earlier record with their id. */
	add(patient: Patient): void {
		const earlier = this.latest.get(patient.id);
		if (earlier && JSON.stringify(earlier) === JSON.stringify(patient)) return;
		this.latest.set(patient.id, patient);
		this.all.push(patient);
	}

	/** Everyone who is the same as the details or doubtful, among a few others. */
	candidatesFor(details: PatientDetails): Patient[] {
		const given = givenKeys(details);
		const found = tellingTraits(details).flatMap((trait) =>
			given(trait).flatMap((key) => this.sifted(this.sharing(trait, key), trait, given)),
		);
		return [...new Set(found)].filter((patient) => this.latest.get(patient.id) === patient);
	}

	private sharing(trait: Trait, key: string): Patient[] {
		const lookup = this.byTrait.get(trait) ?? new Lookup(this.all, (each) => heldKeys(each)(trait));
		this.byTrait.set(trait, lookup);
		return lookup.get(key);
	}

	private sifted(group: Patient[], trait: Trait, given: Keys): Patient[] {
		const sieve = group.length > MAX_UNINDEXED && SIEVES[trait];
		const keys = sieve ? sieve.given(given) : [];
		if (!sieve || keys.length === 0) return group;
		const crowd =
			this.crowds.get(group) ?? new Lookup(group, (each) => sieve.held(heldKeys(each), each));
		this.crowds.set(group, crowd);
		return keys.flatMap((key) => crowd.get(key));
	}
}
