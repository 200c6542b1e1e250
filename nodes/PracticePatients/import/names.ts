import type { PatientDetails } from '../../shared/verdicts/patientDetails';
import { InvalidValue } from '../../shared/values/invalidValue';
import { tidyTitle, withoutTitles } from '../../shared/values/names';

export interface Name {
	title?: string;
	first_name: string;
	last_name: string;
}

/** Words that start a surname. */
const PARTICLE = /^(de|del|della|di|da|dos|du|van|von|le|la|ó|ní|mac|mc|st\.?)$/i;

function isCapitals(word: string): boolean {
	return word.length > 1 && word === word.toUpperCase() && word !== word.toLowerCase();
}

function partsOf(name: string): string[] {
	if (name.includes(',')) return name.split(/ ?, ?/).reverse();
	const [first = '', second = '', ...others] = name.split(' ');
	if (others.length > 0) {
		// In "Thi Van Nguyen", Van is a middle name, so only a small letter marks a particle.
		const startsSurname =
			PARTICLE.test(second) && (!/^[A-Z]/.test(second) || /^(mac|mc|st)/i.test(second));
		return startsSurname ? [first, [second, ...others].join(' ')] : [first, second, ...others];
	}
	// Records often put the surname first, in capitals.
	return isCapitals(first) && !isCapitals(second) && first.length > 2
		? [second, first]
		: [first, second];
}

/** The name as a new record holds it. A refusal completes "The name …". */
export function splitName({ fullName, firstName, lastName }: PatientDetails): Name {
	const written = fullName ?? `${firstName} ${lastName}`;
	const [first_name, last_name, more] = fullName
		? partsOf(withoutTitles(fullName))
		: [firstName, lastName].map((part = '') => withoutTitles(part));
	if (more !== undefined) {
		throw new InvalidValue(
			'could be split into first and last name in more than one way',
			'Write the last name first, with a comma, like "Lloyd Webb, Mary".',
		);
	}
	if (!first_name || !last_name) {
		throw new InvalidValue('is not whole', 'Give both a first name and a last name.');
	}
	const words = new Set(`${first_name} ${last_name}`.split(/[ ,]+/));
	const title = written
		.split(/[ ,]+/)
		.filter((word) => !words.has(word))
		.join(' ');
	return { ...(title && { title: tidyTitle(title) }), first_name, last_name };
}
