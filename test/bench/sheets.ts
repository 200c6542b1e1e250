import type { N8n } from '../e2e/support';
import { fromRows, node, openPractice } from '../e2e/support';
import { csvAsWorkbook } from '../e2e/support/sheets';
import { step } from '../support/steps';
import type { Result } from './measures';
import { medianMs, seconds, times } from './measures';

/** Different for every index, and never one slip from another. */
function nameFor(index: number) {
	const letters = index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
	return letters + letters;
}

function dayFor(index: number) {
	return new Date(Date.UTC(1940, 0, index % 25_000)).toISOString().slice(0, 10);
}

function patientOf(index: number) {
	const name = nameFor(index);
	return {
		first_name: 'Siân',
		last_name: name,
		date_of_birth: dayFor(index),
		email: `${name}@example.com`,
	};
}

/** A tenth were given one date of birth, and another tenth a care home's email. */
function crowdedPatientOf(index: number) {
	return {
		...patientOf(index),
		first_name: nameFor(index + 100_000),
		...(index % 10 === 0 && { date_of_birth: '1950-01-01' }),
		...(index % 10 === 1 && { email: 'home@example.com' }),
	};
}

function listOf(patients: Array<ReturnType<typeof patientOf>>) {
	const rows = patients.map(
		({ first_name, last_name, date_of_birth, email }, index) =>
			`${first_name},${last_name},${date_of_birth},F,${email},07700 900${100 + (index % 900)},1 Mill Lane,N1 9ZZ,No`,
	);
	return ['Forename,Surname,DOB,Sex,Email,Mobile,Address,Postcode,SMS opt-out', ...rows].join('\n');
}

const CASES = [
	{ name: 'new patients, CSV', personOf: patientOf, save: (csv: string) => Buffer.from(csv) },
	{ name: 'new patients, xlsx', personOf: patientOf, save: csvAsWorkbook },
	{
		name: 'new patients who share details',
		personOf: crowdedPatientOf,
		save: (csv: string) => Buffer.from(csv),
	},
	{
		name: 'registered patients who share details',
		personOf: crowdedPatientOf,
		save: (csv: string) => Buffer.from(csv),
		areRegistered: true,
	},
];

/** Dry runs: all the reading and checking, and no waiting for the API's limits. */
export async function sheets(n8n: N8n): Promise<Result[]> {
	const results: Result[] = [];
	for (const { name, personOf, save, areRegistered } of CASES) {
		const sizes = [5000, 50_000];
		const practices = await Promise.all(sizes.map(() => openPractice(n8n, { empty: true })));
		try {
			const workflows = practices.map(({ clinic, nodeOf }, at) => {
				const patients = Array.from({ length: sizes[at] }, (_, index) => personOf(index));
				if (areRegistered) for (const patient of patients) clinic.act.addPatient(patient);
				return fromRows(
					[{ file: save(listOf(patients)).toString('base64') }],
					node(
						'convertToFile',
						{ operation: 'toBinary', sourceProperty: 'file' },
						{ typeVersion: 1.1 },
					),
					nodeOf(step('patient.import', { options: { dryRun: true } })),
				);
			});
			const [few, many] = await medianMs(n8n, 3, workflows);
			results.push({
				work: `Reading and checking 5,000 and 50,000 ${name}`,
				builtIn: 'not run',
				ours: `${seconds(few)} and ${seconds(many)} (${times(many / few)})`,
				target: '12 ×',
				isMet: many / few <= 12,
			});
		} finally {
			await Promise.all(practices.map(({ clinic }) => clinic.close()));
		}
	}
	return results;
}
