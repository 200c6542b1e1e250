import type { ApiClient } from '../shared/api/client';
import { Failure } from '../shared/api/failure';
import { simplify } from '../shared/fields/common';
import { fields } from '../shared/fields/field';
import type { SettingsOf } from '../shared/fields/reading';
import type { Detail } from '../shared/lookup/patientDetails';
import { detailsGiven } from '../shared/lookup/patientDetails';
import { PatientMatcher } from '../shared/lookup/patientMatcher';
import type { RunContext } from '../shared/routing/inputItem';
import type { CallOf, Outcome } from '../shared/routing/operation';
import { present } from '../shared/routing/operation';
import { parseUncheckedDateOfBirth } from '../shared/values/birthDates';
import { parseNhsNumber } from '../shared/values/ids';
import { parseName } from '../shared/values/names';
import { parseE164 } from '../shared/values/phones';
import { parseEmail, tidyDigits } from '../shared/values/text';

const detailFields = fields(
	{
		displayName: 'Full Name',
		name: 'fullName',
		type: 'string',
		default: '',
		placeholder: "e.g. Siân O'Neill",
		description:
			'The first and last name, in either order. Case, accents, apostrophes, spacing and titles do not matter.',
		wire: { local: true, parse: parseName },
	},
	{
		displayName: 'First Name',
		name: 'firstName',
		type: 'string',
		default: '',
		wire: { local: true, parse: parseName },
	},
	{
		displayName: 'Last Name',
		name: 'lastName',
		type: 'string',
		default: '',
		wire: { local: true, parse: parseName },
	},
	{
		displayName: 'Date of Birth',
		name: 'dateOfBirth',
		type: 'string',
		default: '',
		placeholder: 'e.g. 03/04/1985',
		description: 'Day first, or as 1985-04-03',
		wire: { local: true, parse: parseUncheckedDateOfBirth },
	},
	{
		displayName: 'Email',
		name: 'email',
		type: 'string',
		default: '',
		placeholder: 'e.g. name@example.com',
		wire: { local: true, parse: parseEmail },
	},
	{
		displayName: 'Phone Number',
		name: 'phoneNumber',
		type: 'string',
		default: '',
		placeholder: 'e.g. 07700 900123',
		description:
			"A family may share one, so give a name or date of birth too. Alone, it finds only a patient's main number.",
		wire: { local: true, parse: parseE164 },
	},
	{
		displayName: 'NHS Number',
		name: 'nhsNumber',
		type: 'string',
		default: '',
		placeholder: 'e.g. 999 000 0018',
		wire: { local: true, parse: parseNhsNumber },
	},
	{
		displayName: 'Patient Number',
		name: 'patientNumber',
		type: 'string',
		default: '',
		description: "The practice's own number for the patient",
		wire: { local: true, parse: tidyDigits },
	},
);

export const findFields = fields(
	{
		displayName:
			"Every detail that you fill in must agree. Without a date of birth, an email or the patient's main phone number, the node reads all patients once a run, which takes about a minute for every 12,000.",
		name: 'findNotice',
		type: 'notice',
		default: '',
	},
	...detailFields,
	{
		displayName: 'Required Details',
		name: 'requiredDetails',
		type: 'multiOptions',
		options: detailFields.map(({ displayName, name }) => ({ name: displayName, value: name })),
		default: [],
		description:
			'An item is refused if one of these is empty, so that a caller cannot be identified by less. Any other empty detail is left aside.',
		wire: { local: true },
	},
	{
		displayName: 'Fail Unless Found',
		name: 'failUnlessFound',
		type: 'boolean',
		default: false,
		description: 'Whether it is an error when no patient matches, or more than one does',
		wire: { local: true, blankIsDefault: true },
	},
	simplify,
);

/** Where a row lacks its name, the one patient who was born that day is somebody else. */
const SHARED_BY_STRANGERS: Detail[] = ['firstName', 'lastName', 'dateOfBirth'];

export function checkEnoughDetails(_: object, settings: SettingsOf<typeof findFields>): void {
	const missing = detailFields.find(
		({ name }) => settings.requiredDetails?.includes(name) && !settings[name],
	);
	if (missing) {
		throw new Failure(
			`'${missing.displayName}' is empty`,
			"Give it a value, or take it out of 'Required Details'.",
		);
	}
	const [first, second] = detailsGiven(settings);
	if (second || (first && !SHARED_BY_STRANGERS.includes(first))) return;
	throw new Failure(
		first
			? `'${detailFields.find(({ name }) => name === first)?.displayName}' alone does not say who the patient is, and every other detail is empty`
			: 'There is nothing to find the patient by, because every detail is empty',
		"Fill in a name and date of birth, and check that their expressions find the input's columns.",
	);
}

/** A client lasts for one node run, so its items share a matcher. */
const matchers = new WeakMap<ApiClient, PatientMatcher>();

function itemCount(context: RunContext): number {
	const { node, data } = context.getExecuteData();
	// A tool call is one item, but carries the agent's input.
	return node.name === context.getNode().name ? (data.main?.[0]?.length ?? 1) : 1;
}

/** Says how many match and never who, since the answer may be read out to a caller. */
function notFound(count: number): Failure {
	return count === 0
		? new Failure('No patient has all of these details', 'Check each of them, or give fewer.')
		: new Failure(
				`${count} patients have these details`,
				'Add another, such as the date of birth.',
			);
}

export async function findPatient(call: CallOf<typeof findFields>): Promise<Outcome[]> {
	const { api, context, settings } = call;
	const matcher = matchers.get(api) ?? new PatientMatcher(api, itemCount(context));
	matchers.set(api, matcher);

	const { patients } = await matcher.match(settings);
	const [patient, another] = patients;
	const match_count = patients.length;
	if (patient && !another) {
		return [{ json: { match: 'found', match_count, ...present(call, patient).json } }];
	}
	if (settings.failUnlessFound) return [notFound(match_count)];
	return [{ json: { match: patient ? 'ambiguous' : 'none', match_count } }];
}
