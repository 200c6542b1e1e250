import { judgePatient } from '../../../nodes/shared/verdicts/patient';
import type { PatientDetails } from '../../../nodes/shared/verdicts/patientDetails';
import { couldIdentify, detailsInRecord } from '../../../nodes/shared/verdicts/patientDetails';
import { PatientIndex } from '../../../nodes/shared/verdicts/patientIndex';
import { matchAmong } from '../../../nodes/shared/verdicts/patientMatch';
import { seededRandom } from '../../support/random';

const LIZ = {
	id: 'liz',
	first_name: 'Elizabeth',
	last_name: 'Quill',
	date_of_birth: '1985-04-03',
	email: 'quills@example.com',
	mobile: '07700900101',
	nhs_number: '9990000107',
	sex: 'female',
};
const liz = { firstName: 'Elizabeth', lastName: 'Quill', dateOfBirth: '1985-04-03' };
const home = { email: LIZ.email, phoneNumber: '+447700900101' };

it.each([
	[{}, 'same'],
	[{ firstName: 'Mrs ÉLIZABETH', email: 'new@example.com' }, 'same'],
	[{ dateOfBirth: undefined, email: LIZ.email }, 'same'],
	[{ patientNumber: 'P7' }, 'same'],
	[{ firstName: 'Elisabeth' }, 'similarName'],
	[{ firstName: 'Elizabteh' }, 'similarName'],
	[{ lastName: 'Quil' }, 'similarName'],
	[{ lastName: 'Quills' }, 'similarName'],
	[{ firstName: 'Liz' }, 'similarName'],
	[{ firstName: 'E' }, 'similarName'],
	[{ firstName: 'Eli' }, 'similarName'],
	[{ firstName: undefined, lastName: 'Quil' }, 'similarName'],
	[{ firstName: undefined, dateOfBirth: '1985-03-04' }, 'similarBirth'],
	[{ firstName: 'Liz', dateOfBirth: undefined, ...home }, 'similarNameAtHome'],
	[{ dateOfBirth: undefined, ...home, email: 'new@example.com' }, 'unproven'],
	[{ dateOfBirth: undefined, email: 'new@example.com' }, 'different'],
	[{ firstName: 'Leo', dateOfBirth: undefined, ...home }, 'different'],
	[{ firstName: 'Liz', dateOfBirth: '2014-11-20', ...home }, 'different'],
	[{ firstName: 'Betty Jo' }, 'similarName'],
	[{ lastName: 'Quill-Kerr' }, 'similarName'],
	[{ firstName: 'Quill', lastName: 'Elizabeth' }, 'similarName'],
	[{ dateOfBirth: '1985-03-04' }, 'similarBirth'],
	[{ dateOfBirth: '1958-04-03' }, 'similarBirth'],
	[{ dateOfBirth: '1985-04-08' }, 'similarBirth'],
	[{ dateOfBirth: '1987-11-20', ...home }, 'otherBirth'],
	[{ lastName: 'Kerr', ...home }, 'otherLastName'],
	[{ nhsNumber: '9990000115' }, 'otherNhsNumber'],
	[{ firstName: 'Mo', lastName: 'Kerr', nhsNumber: LIZ.nhs_number }, 'takenNhsNumber'],
	[{ dateOfBirth: undefined, patientNumber: 'P7' }, 'unproven'],
	[{ firstName: 'Leo', ...home }, 'different'],
	[{ dateOfBirth: '2014-11-20', ...home }, 'different'],
	[{ firstName: 'Tom', dateOfBirth: '1983-06-07', ...home }, 'different'],
	[{ dateOfBirth: '1987-11-20' }, 'different'],
	[{ lastName: 'Kerr' }, 'different'],
	[{ firstName: 'Elisabeth', lastName: 'Quil' }, 'different'],
	[{ lastName: 'Quil', dateOfBirth: '1985-03-04' }, 'different'],
	[{ firstName: 'Elisabeth', nhsNumber: '9990000115' }, 'different'],
])('judges Elizabeth Quill with %j as %s', (changes, expected) => {
	const judgement = judgePatient({ ...liz, ...changes }, LIZ);

	expect('doubt' in judgement ? judgement.doubt : judgement.verdict).toBe(expected);
});

it.each([
	['Paul', 'Paula', 'male', 'different'],
	['Paul', 'Paula', undefined, 'doubtful'],
	['Alexander', 'Alexandra', undefined, 'different'],
	['Mary', 'Martha', undefined, 'different'],
	['Oliver', 'Olivia', undefined, 'different'],
	['Muhammad Ali', 'Muhammad Omar', undefined, 'different'],
])('judges the twins %s and %s, with sex %s, as %s', (name, first_name, sex, verdict) => {
	const twin = { ...LIZ, first_name };
	const given = { dateOfBirth: liz.dateOfBirth, sex, ...home };

	expect(judgePatient({ ...given, firstName: name, lastName: 'Quill' }, twin)).toMatchObject({
		verdict,
	});
	expect(judgePatient({ ...given, fullName: `${name} Quill` }, twin)).toMatchObject({ verdict });
});

it('takes a phone for no proof where the record has no date of birth', () => {
	const parent = { ...LIZ, date_of_birth: null };

	expect(judgePatient({ ...liz, phoneNumber: home.phoneNumber }, parent).verdict).toBe('doubtful');
});

it.each([
	['1985-04-03', 'same'],
	['2019-02-17', 'doubtful'],
])(
	'judges one born on %s as %s by the name and email of a record with no date of birth',
	(dateOfBirth, verdict) => {
		const record = { ...LIZ, date_of_birth: null, created_at: '2024-01-01T10:00:00Z' };

		expect(judgePatient({ ...liz, ...home, dateOfBirth }, record).verdict).toBe(verdict);
	},
);

it('finds nobody where the NHS number is on the record of another', () => {
	const patients = [
		{ ...LIZ, nhs_number: null },
		{ ...LIZ, id: 'mo', first_name: 'Mo' },
	];

	expect(matchAmong(patients, { ...liz, nhsNumber: LIZ.nhs_number })).toMatchObject({
		same: [],
		similar: [{ doubt: 'takenNhsNumber' }, { doubt: 'unproven' }],
	});
});

it('judges a name of any length at once', () => {
	const long = { ...LIZ, first_name: 'Ann Bo '.repeat(5000) };

	expect(
		judgePatient(
			{ ...detailsInRecord(long), lastName: 'Quil', email: undefined, phoneNumber: [] },
			long,
		).verdict,
	).toBe('doubtful');
});

describe('the index', () => {
	const FIRST = [
		'John',
		'Jon',
		'Jonh',
		'Jack',
		'J',
		'Mary Jo',
		'MaryJo',
		'Mary',
		'Mr John',
		'Leo',
		null,
	];
	const LAST = ['Nash', 'Nahs', 'Nash-Kerr', 'Kerr', 'de la Cruz', 'John', 'Mary', null];
	const BORN = ['1985-04-03', '1985-03-04', '1958-04-03', '1987-11-20', '2015-02-01', null];

	it('misses nobody who is the same, and the doubtful only beyond 20', () => {
		const { pick, chance } = seededRandom(1);
		const invent = (_, index) => ({
			id: String(index),
			first_name: pick(FIRST),
			last_name: pick(LAST),
			date_of_birth: pick(BORN),
			email: pick(['a@example.com', 'b@example.com', null]),
			mobile: pick(['07700900101', null, null]),
			nhs_number: pick(['9990000107', '9990000115', null, null, null, null]),
		});
		const patients = Array.from({ length: 400 }, invent);
		const index = new PatientIndex();
		patients.forEach((patient) => index.add(patient));
		const sought = Array.from({ length: 300 }, invent)
			.map(detailsInRecord)
			.map(({ firstName, lastName, ...others }): PatientDetails => {
				const fullName = [firstName, lastName].filter(Boolean).join(' ');
				return { ...others, ...(fullName && chance(0.4) ? { fullName } : { firstName, lastName }) };
			})
			.filter(couldIdentify);

		for (const details of sought) {
			const candidates = new Set<object>(index.candidatesFor(details));
			const judged = patients
				.map((each) => judgePatient(details, each))
				.filter(({ verdict }) => verdict !== 'different');
			const hasEnough = judged.filter(({ patient }) => candidates.has(patient)).length >= 20;
			const missed = judged.find(
				({ patient, verdict }) => !candidates.has(patient) && (verdict === 'same' || !hasEnough),
			);
			expect({ details, missed }).toEqual({ details });
		}
	});
});
