import { rowsOf, step } from '../../support/steps';
import { search } from '../../support/workflows';
import { CONTINUE, DIARY, usePractice } from '../sheets/importing/practice';

const LIZ = {
	first_name: 'Elizabeth',
	last_name: 'O’Neill',
	date_of_birth: '1985-04-03',
	email: 'home@example.com',
	nhs_number: null,
};
const MO = {
	first_name: 'Mo',
	last_name: 'Kerr',
	date_of_birth: '1960-01-01',
	nhs_number: '9990000115',
};
const ZOE = { first_name: 'Zoë', last_name: 'Müller', date_of_birth: '1962-04-03' };
const DI = {
	email: 'lowes@example.com',
	first_name: 'Di',
	last_name: 'Lowe',
	date_of_birth: null,
	nhs_number: null,
};

const ROWS = [
	["ELIZABETH,O'Neill,03/04/1985,,", 'same'],
	['Elizabeth,ONeill,03/04/1985,,new@example.com', 'same'],
	['Elizabeth,O’Neill,03/04/1985,9990000107,', 'same'],
	['Elizabteh,O’Neill,03/04/1985,,', 'doubtful'],
	["Elizabeth,O'Neil,03/04/1985,,", 'doubtful'],
	['Liz,O’Neill,03/04/1985,,', 'doubtful'],
	['Elizabeth Jo,O’Neill,03/04/1985,,', 'doubtful'],
	["Élizabeth,O'Neill,04/03/1985,,", 'doubtful'],
	["Elizabeth,O'Neill,03/04/1958,,", 'doubtful'],
	["Élizabeth,O'Neill,13/04/1985,,", 'doubtful'],
	['Di,Lowe,01/02/1990,,', 'doubtful'],
	['Di,Lowe,17/02/2019,,lowes@example.com', 'doubtful'],
	['Zoe,Muller,03/04/1963,,lowes@example.com', 'doubtful'],
	['Elizabeth,Webb,03/04/1985,,home@example.com', 'doubtful'],
	['Mo,Kerr,01/01/1960,9990000107,', 'doubtful'],
	['Cy,Reed,01/02/2003,9990000115,', 'doubtful'],
	['Elizabeth,O’Neill,03/04/1985,9990000115,', 'doubtful'],
	['Leo,O’Neill,03/04/1985,,home@example.com', 'different'],
	['Elizabeth,O’Neill,20/11/2014,,home@example.com', 'different'],
	['Tom,O’Neill,07/06/1983,,home@example.com', 'different'],
];

const problemsOf = ({ problems }) => problems.join(' ');

describe.each(ROWS)('%s', (line, expected) => {
	it(`is ${expected} to Find, Create, the patient list and every import`, async () => {
		const practice = await usePractice({ quirks: { patientMatching: 'never' } });
		const { clinic, credentials, run } = practice;
		const [{ id }] = [LIZ, MO, DI, ZOE].map((each) => clinic.act.addPatient(each));
		const [firstName, lastName, dateOfBirth, nhsNumber, email] = line.split(',');
		const details = { firstName, lastName, dateOfBirth, nhsNumber, email };
		const fullName = `${firstName} ${lastName}`;
		const options = { dryRun: true };

		async function find(parameters, count) {
			const [item] = (await run(step('patient.find', parameters), { rows: rowsOf(count) })).json;
			if (item.match === 'none') return item.similar_count ? 'doubtful' : 'different';
			return item.id === id && 'same';
		}
		async function importRow(resource, headings, cells) {
			const sheet = [
				`${headings},NHS No,Email`,
				`${fullName},${dateOfBirth}${cells},${nhsNumber},${email}`,
			];
			const [row] = (await practice[resource](sheet, { options })).json;
			if (row.patient_id === id) return 'same';
			if (/The registered patient .* has/.test(problemsOf(row))) return 'doubtful';
			return (
				(row.outcome === 'created' || /register the patient first/.test(problemsOf(row))) &&
				'different'
			);
		}
		async function pick() {
			const text = `${fullName} ${dateOfBirth}`;
			const [first] = (await search(credentials, step('patient.get'), 'searchPatients', text))
				.results;
			if (!first) return 'different';
			return first.name.startsWith('Similar: ') ? 'doubtful' : first.value === id && 'same';
		}
		async function create() {
			const node = step('patient.create', { additionalFields: details });
			const [item] = (await run(node, { settings: CONTINUE })).json;
			if (item.error) return /a registered patient has/.test(String(item.error)) && 'doubtful';
			return item.was_created ? 'different' : item.id === id && 'same';
		}
		// The list's search box takes one detail beside the name.
		const canBeTyped = expected !== 'doubtful' || !(nhsNumber || email);

		const answers = {
			search: await find(details, 1),
			sweep: await find(details, 3),
			fullName: await find({ fullName, dateOfBirth, nhsNumber, email }, 1),
			...(canBeTyped && { list: await pick() }),
			patients: await importRow('patients', 'Patient,DOB', ''),
			bookings: await importRow('bookings', DIARY, ',12/07/2032,09:30,Okafor,GP follow-up'),
			results: await importRow(
				'results',
				'Patient,DOB,Test,Result,Collected',
				',Sodium,140,24/11/2026 09:30',
			),
			create: await create(),
		};

		expect(Object.entries(answers).filter(([, answer]) => answer !== expected)).toEqual([]);
	});
});

it.each([
	['Patient,DOB', 'Mrs O’Neill,03/04/1985', 'created'],
	['Patient,DOB', 'Elizabeth O’Neill,', 'rejected'],
	['Patient', 'Elizabeth O’Neill', 'created'],
])('takes a name in a diary as Find does: under %s, %s is %s', async (headings, cells, outcome) => {
	const { clinic, bookings } = await usePractice();
	clinic.act.addPatient(LIZ);

	const { json } = await bookings(
		[`${headings},Date,Time,Clinician,Service`, `${cells},12/07/2032,09:30,Okafor,GP follow-up`],
		{ options: { dryRun: true } },
	);

	expect(json).toMatchObject([{ outcome }]);
});

it('files no result under a patient with whom only a name and an email agree', async () => {
	const { clinic, results, writes } = await usePractice();
	clinic.act.addPatient({ ...LIZ, date_of_birth: null });

	const { json } = await results([
		'Patient,DOB,Email,Test,Result,Collected',
		`Elizabeth O’Neill,20/11/2014,${LIZ.email},Sodium,140,24/11/2026 09:30`,
	]);

	expect([json[0].outcome, writes()]).toEqual(['rejected', []]);
});
