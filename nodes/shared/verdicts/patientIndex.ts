import type { Patient } from '../model/records/people';
import { nameWords } from '../values/names';
import { nameForms } from './nameForms';
import { judgePatient } from './patient';
import type { Keys, PatientDetails, Trait } from './patientDetails';
import { CONTACTS, givenKeys, heldKeys, isAmong, lastNameAlone, NUMBERS } from './patientDetails';
import { slipKeys, withDayAndMonthSwapped } from './slips';

/** To judge this many is quicker than to index them, which also takes some kilobytes for each. */
const MAX_UNINDEXED = 20;
/** Where hundreds are alike in one way, a few of them raise the doubt as well as all. */
const MAX_ALIKE = 20;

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
			for (const own of this.keysOf(patient)) {
				const group = this.groups.get(own);
				if (!group) this.groups.set(own, [patient]);
				else if (group.at(-1) !== patient) group.push(patient);
			}
		}
		this.read = this.patients.length;
		return this.groups.get(key) ?? [];
	}
}

/** Among the many who share a trait, those who are not different share one of these keys too. */
interface Sieve {
	held: (keys: Keys, patient: Patient) => string[];
	/** The keys of those who may be the same, and of those who can only be similar. */
	given: (keys: Keys) => { same: string[]; alike: string[] } | undefined;
}

const marked = (mark: string, keys: string[]): string[] => keys.map((key) => `${mark} ${key}`);
const contactsOf = (keys: Keys): string[] => CONTACTS.flatMap(keys);

function heldLikenesses(keys: Keys): string[] {
	const { full, short } = nameForms(keys('words'));
	return [
		...keys('wholeName').flatMap(slipKeys),
		...marked('full', full),
		...marked('short', short),
	];
}

function givenLikenesses(keys: Keys): string[] {
	if (keys('wholeName').length === 0) return [];
	const { full, short } = nameForms(keys('words'));
	return [
		...keys('wholeName').flatMap(slipKeys),
		...marked('short', full),
		...marked('full', short),
	];
}

function atHome(keys: Keys, firstNames: string[]): string[] {
	return contactsOf(keys).flatMap((contact) =>
		marked(contact, [...firstNames, ...keys('firstName')]),
	);
}

const bornOnOneDay: Sieve = {
	held: (keys, { first_name }) => [
		...heldLikenesses(keys),
		...atHome(keys, nameWords(first_name ?? '').slice(0, 1)),
		...marked('part', [...keys('firstName'), ...keys('lastName')]),
		...marked('last', keys('lastName').flatMap(slipKeys)),
	],
	given: (keys) => ({
		// A whole name is sought among namesakes, unless it turns out to be a last name.
		same: marked(
			'part',
			keys('wholeName').length > 0 ? keys('fullName') : [...keys('firstName'), ...keys('lastName')],
		),
		alike: [
			...givenLikenesses(keys),
			...atHome(keys, keys('words')),
			...marked('last', lastNameAlone(keys).flatMap(slipKeys)),
		],
	}),
};

const sharingContact: Sieve = {
	held: heldLikenesses,
	given: (keys) =>
		keys('wholeName').length > 0 ? { same: [], alike: givenLikenesses(keys) } : undefined,
};

const namesakes: Sieve = {
	held(keys) {
		const [date] = keys('dateOfBirth');
		const email = keys('email').length > 0 ? [] : ['no email'];
		const birth = date ? slipKeys(date) : ['no date', ...marked('no date', email)];
		return [...birth, ...email, ...contactsOf(keys)];
	},
	given(keys) {
		const [[date], [email]] = [keys('dateOfBirth'), keys('email')];
		if (!date) return email ? { same: contactsOf(keys), alike: ['no email'] } : undefined;
		return {
			same: [date, ...contactsOf(keys)],
			alike: [
				...slipKeys(date),
				withDayAndMonthSwapped(date),
				email ? 'no date no email' : 'no date',
			],
		};
	},
};

const SIEVES: Partial<Record<Trait, Sieve>> = {
	dateOfBirth: bornOnOneDay,
	wholeName: namesakes,
	email: sharingContact,
	phoneNumber: sharingContact,
};

/** Whoever is the same or doubtful has one of these keys for its trait. */
export function tellingKeys(details: PatientDetails): Array<[Trait, string]> {
	const given = givenKeys(details);
	const hasPartOfName = details.firstName ?? details.lastName;
	const byPart: readonly Trait[] =
		details.dateOfBirth && hasPartOfName ? ['dateOfBirth'] : CONTACTS;
	const byWhole: Trait[] = ['wholeName', 'dateOfBirth', ...CONTACTS];
	const traits = [...NUMBERS, ...(given('wholeName').length > 0 ? byWhole : byPart)];
	const swapped =
		lastNameAlone(given).length > 0 ? given('dateOfBirth').map(withDayAndMonthSwapped) : [];
	return [
		...traits.flatMap((trait) => given(trait).map((key): [Trait, string] => [trait, key])),
		...swapped.map((date): [Trait, string] => ['dateOfBirth', date]),
	];
}

function someAlike(patients: Patient[], details: PatientDetails): Patient[] {
	if (patients.length <= MAX_ALIKE) return patients;
	const alike: Patient[] = [];
	for (const patient of patients) {
		if (judgePatient(details, patient).verdict !== 'different') alike.push(patient);
		if (alike.length === MAX_ALIKE) break;
	}
	return alike;
}

/** Gives the few patients who are worth judging, however many share a birthday or a name. */
export class PatientIndex {
	private readonly latest = new Map<string, Patient>();
	private readonly all: Patient[] = [];
	private readonly undated: Patient[] = [];
	private readonly lookups = new Map<string, Lookup>();
	private readonly crowds = new Map<Patient[], Lookup>();

	/** A patient takes the place of an earlier record with their id. */
	add(patient: Patient): void {
		const earlier = this.latest.get(patient.id);
		if (earlier && JSON.stringify(earlier) === JSON.stringify(patient)) return;
		this.latest.set(patient.id, patient);
		this.all.push(patient);
		if (!patient.date_of_birth?.trim()) this.undated.push(patient);
	}

	has(id: string): boolean {
		return this.latest.has(id);
	}

	/** Everyone who is the same as the details, and the doubtful, among a few others. */
	candidatesFor(details: PatientDetails): Patient[] {
		if (this.all.length === 0) return [];
		// With a whole name and a date of birth, one of those leads to everyone who has a date too.
		const isFull = Boolean(details.dateOfBirth) && givenKeys(details)('wholeName').length > 0;
		const found = tellingKeys(details).flatMap(([trait, key]) => {
			const among = isFull && isAmong(CONTACTS, trait) ? 'undated' : 'all';
			return this.sifted(this.sharing(among, trait, key), trait, details);
		});
		return [...new Set(found)].filter((patient) => this.latest.get(patient.id) === patient);
	}

	private sharing(among: 'all' | 'undated', trait: Trait, key: string): Patient[] {
		const name = `${among} ${trait}`;
		const lookup =
			this.lookups.get(name) ?? new Lookup(this[among], (each) => heldKeys(each)(trait));
		this.lookups.set(name, lookup);
		return lookup.get(key);
	}

	private sifted(group: Patient[], trait: Trait, details: PatientDetails): Patient[] {
		const sieve = group.length > MAX_UNINDEXED && SIEVES[trait];
		const keys = sieve && sieve.given(givenKeys(details));
		if (!sieve || !keys) return group;
		const crowd =
			this.crowds.get(group) ?? new Lookup(group, (each) => sieve.held(heldKeys(each), each));
		this.crowds.set(group, crowd);
		return [
			...keys.same.flatMap((key) => crowd.get(key)),
			...[...new Set(keys.alike)].flatMap((key) => someAlike(crowd.get(key), details)),
		];
	}
}
