import { seededRandom } from '../../support/random';
import { step } from '../../support/steps';
import { PATIENTS, usePractice } from '../sheets/importing/practice';

let mockJudgements = 0;
jest.mock('../../../nodes/shared/verdicts/patient', () => {
	const actual = jest.requireActual('../../../nodes/shared/verdicts/patient');
	const judgePatient = (...pair) => {
		mockJudgements++;
		return actual.judgePatient(...pair);
	};
	return { ...actual, judgePatient };
});

const COUNT = 300;

function bornOnOneDay(count: number, shared: object) {
	const { pick } = seededRandom(count);
	const word = () =>
		Array.from({ length: 8 }, () => pick([...'abcdefghijklmnopqrstuvwxyz'])).join('');
	return Array.from({ length: count }, () => ({
		first_name: word(),
		last_name: word(),
		date_of_birth: '1980-01-01',
		email: `${word()}@example.com`,
		mobile: null,
		...shared,
	}));
}

// Counting verdicts shows a square law on any machine, which a stopwatch does not.
it.each([{}, { last_name: 'de la Cruz', email: 'home@example.com' }])(
	'judges each of 600 patients born on one day about once, where they share %j',
	async (shared) => {
		const { clinic, patients, run, sent } = await usePractice();
		const people = bornOnOneDay(2 * COUNT, shared);
		people.slice(0, COUNT).forEach((each) => clinic.act.addPatient(each));
		const options = { dryRun: true };
		const lines = people.map(
			(each) => `${each.first_name},${each.last_name},01/01/1980,,${each.email}`,
		);
		const rows = people.slice(COUNT - 30, COUNT + 30);
		const details = {
			firstName: '={{ $json.first_name }}',
			lastName: '={{ $json.last_name }}',
			dateOfBirth: '01/01/1980',
		};
		const count = (json, key, value) => json.filter((each) => each[key] === value).length;
		mockJudgements = 0;

		const imported = await patients([PATIENTS, ...lines], { options });
		const found = await run(step('patient.find', details), { rows });
		const before = sent('GET').length;
		const created = await run(step('patient.create', { additionalFields: details, options }), {
			rows,
		});

		expect(count(imported.json, 'outcome', 'found')).toBe(COUNT);
		expect(count(imported.json, 'outcome', 'created')).toBe(COUNT);
		expect(count(found.json, 'match', 'found')).toBe(30);
		expect(count(created.json, 'was_created', false)).toBe(30);
		expect(mockJudgements).toBeGreaterThan(COUNT);
		// The first 20 of a crowd are judged against each other, before it is worth an index.
		expect(mockJudgements).toBeLessThan(2 * COUNT + 20 * 20);
		expect(sent('GET').length - before).toBeLessThan(2 * rows.length);
	},
);

it.each([
	[{ first_name: 'Al', last_name: 'Lee', date_of_birth: '' }, 'created'],
	[{ first_name: 'Al', email: 'home@example.com' }, 'conflict'],
])('judges each of 500 rows that share %j a bounded number of times', async (shared, outcome) => {
	const { patients } = await usePractice();
	const lines = bornOnOneDay(500, shared).map(
		(each) => `${each.first_name},${each.last_name},${each.date_of_birth},,${each.email}`,
	);
	mockJudgements = 0;

	const { json } = await patients([PATIENTS, ...lines], { options: { dryRun: true } });

	expect(json.map((row) => row.outcome)).toEqual(Array(500).fill(outcome));
	expect(mockJudgements).toBeLessThan(50 * 500);
});
