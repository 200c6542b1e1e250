import { parseDateOfBirth } from '../values/birthDates';
import { parseNhsNumber } from '../values/ids';
import { InvalidValue } from '../values/invalidValue';
import { withoutHonours } from '../values/names';
import { parseEmail, parseLine } from '../values/text';
import type { Columns } from './layout';
import { about } from './layout';

/** What any kind of sheet may say about whose row it is. */
export interface PatientCells {
	fullName: string;
	firstName: string;
	lastName: string;
	dateOfBirth: string;
	nhsNumber: string;
	email: string;
}

/** Words that say that a column is the patient's. */
export const PERSONAL = ['patient', 'client', 'customer', 'invitee', 'attendee', 'person'];

/** Anything but letters, digits and what names are punctuated with, and the Ã of a misread accent. */
const SYMBOL =
	/[^\p{L}\p{M}\p{Nd}\p{Pd}\p{Cf}\s'’‘`´"“”.,()[\]/&·]|[ÃÂ][ªºµ´·\u00adŒœŠšŽžŸƒˆ‘’“”–—]/u;
/** Staff mark a record in its name where their software has no field for it. */
const REMARK =
	/\b(deceased|dec'?d|died|archived|inactive|duplicate|do not use)\b|[ (]r\.?i\.?p\.?\)?$/i;

function parseName(text: string): string {
	if (text.includes('?')) {
		throw new InvalidValue(
			'has a question mark, which may stand for a letter that was lost',
			'Type the name again, and save the file as xlsx or CSV UTF-8.',
		);
	}
	const name = parseLine(text).replace(/\s+/g, ' ');
	if (SYMBOL.test(name)) {
		throw new InvalidValue(
			'has a symbol, which may stand for a letter that was spoiled',
			'Type the name again, and save the file as xlsx or CSV UTF-8.',
		);
	}
	if (REMARK.test(name)) {
		throw new InvalidValue(
			'has a remark in it',
			'Delete the remark, or the row if it is not to be imported.',
		);
	}
	return withoutHonours(name);
}

const name = { parse: parseName, isName: true, beside: ['legal'] };

export const patientColumns = about<PatientCells>(PERSONAL, {
	fullName: {
		...name,
		label: 'Full Name',
		headings: ['Patient Name', 'Client Name'],
		vagueHeadings: ['Name', 'Patient', 'Client', 'Customer'],
	},
	firstName: {
		...name,
		label: 'First Name',
		headings: ['First', 'Forename', 'Given', 'Given Name', 'Christian Name', 'FName'],
	},
	lastName: { ...name, label: 'Last Name', headings: ['Last', 'Surname', 'Family Name', 'LName'] },
	dateOfBirth: {
		label: 'Date of Birth',
		headings: ['DOB', 'Birthday', 'Born'],
		beside: ['time'],
		keywords: ['DOB', 'Birth Date'],
		parse: parseDateOfBirth,
		holds: 'dates',
	},
	nhsNumber: {
		label: 'NHS Number',
		headings: ['NHS ID', 'NHS Identifier'],
		vagueHeadings: ['NHS'],
		parse: parseNhsNumber,
	},
	email: {
		label: 'Email',
		headings: ['Email Address', 'Contact Email'],
		beside: ['home', 'personal'],
		parse: parseEmail,
	},
});

/** A registered patient also has the practice's own number. */
export interface KnownPatientCells extends PatientCells {
	patientNumber: string;
}

export const knownPatientColumns: Columns<KnownPatientCells> = {
	...patientColumns,
	patientNumber: { label: 'Patient Number', headings: ['Patient Ref'], parse: parseLine },
};
