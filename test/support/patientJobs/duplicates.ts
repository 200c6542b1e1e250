import { rowsOf, step } from '../steps';
import type { Rig } from './rig';
import { register } from './rig';

export async function groupsDuplicates({ clinic, run }: Rig) {
	const labels = new Map<string, string>();
	function patient(label: string, name: string, born: string | null, more = {}) {
		const created_at = `${2000 + labels.size}-01-01T00:00:00Z`;
		labels.set(register(clinic, name, born, { created_at, ...more }), label);
	}
	const home = { email: 'smiths@example.com', mobile: '07700900001' };

	patient('sian', "Siân O'Neill", '1984-06-12', { email: 'old@example.com' });
	patient('sian again', 'SIAN O’NEILL', '1984-06-12', { email: 'new@example.com' });
	patient('sian thrice', 'Sian ONeill', '1984-06-12');
	patient('katherine', 'Katherine Webb', '1975-01-20');
	patient('katharine', 'Katharine Webb', '1975-01-20');
	patient('april', 'Omar Aziz', '1990-04-03');
	patient('march', 'Omar Aziz', '1990-03-04');
	patient('maiden', 'Ruth Adler', '1988-08-08', { email: 'ruth@example.com' });
	patient('married', 'Ruth Fenwick', '1988-08-08', { email: 'ruth@example.com' });
	patient('number', 'Ian Holt', '1950-05-05', { nhs_number: '9990000018' });
	patient('same number', 'Vera Moss', '1962-09-09', { nhs_number: '9990000018' });
	// One family, and a record with nothing but the name that the father and the son share.
	patient('father', 'John Smith', '1958-11-02', home);
	patient('son', 'John Smith', '1991-02-17', home);
	patient('mother', 'Mary Smith', '1960-07-14', home);
	patient('twin', 'Paul Smith', '1995-10-10', { ...home, sex: 'male' });
	patient('twin sister', 'Paula Smith', '1995-10-10', { ...home, sex: 'female' });
	patient('triplet', 'Grace Smith', '1995-10-10', { ...home, sex: 'female' });
	patient('bare', 'John Smith', null);
	patient('namesake', 'Omar Aziz', '1961-12-25');

	const { json } = await run(step('patient.findDuplicates'), rowsOf(2));

	const groups = json.map(({ patient_ids, verdict, reasons }) => [
		(patient_ids as string[]).map((id) => labels.get(id)).join(', '),
		{ verdict, reasons },
	]);
	const doubtful = (reason: string) => ({ verdict: 'doubtful', reasons: [reason] });
	const bare = doubtful(
		'Same first name and last name. Only one has the date of birth, email and phone number.',
	);
	expect(groups).toHaveLength(7);
	expect(Object.fromEntries(groups)).toEqual({
		'sian, sian again, sian thrice': {
			verdict: 'same',
			reasons: [
				'Same first name, last name and date of birth. Another email.',
				'Same first name, last name and date of birth. Only one has the email.',
			],
		},
		'katherine, katharine': doubtful(
			'Same last name and date of birth. Nearly the same first name.',
		),
		'april, march': doubtful('Same first name and last name. Nearly the same date of birth.'),
		'maiden, married': doubtful('Same first name, date of birth and email. Another last name.'),
		'number, same number': doubtful(
			'Same NHS number. Another first name, last name and date of birth.',
		),
		'father, bare': bare,
		'son, bare': bare,
	});
	for (const { patient_ids, patients } of json)
		expect(patients).toMatchObject((patient_ids as string[]).map((id) => ({ id })));
}
