import type { ApiClient } from '../shared/api/client';
import { Failure } from '../shared/api/failure';
import { perRun } from '../shared/api/perRun';
import { simplify } from '../shared/fields/common';
import { apiKey, fields } from '../shared/fields/field';
import type { SettingsOf } from '../shared/fields/valueTypes';
import type { CallOf, Outcome } from '../shared/jobs/call';
import { present } from '../shared/jobs/call';
import type { RunContext } from '../shared/jobs/inputItem';
import { PatientFinder } from '../shared/lookup/patientFinder';
import { stringOf } from '../shared/model/json';
import { parseUncheckedDateOfBirth } from '../shared/values/birthDates';
import { parseNhsNumber } from '../shared/values/ids';
import { parseName } from '../shared/values/names';
import { parseE164 } from '../shared/values/phones';
import { parseEmail, tidyDigits } from '../shared/values/text';
import { couldIdentify, detailsGiven, isAmong, NAMES } from '../shared/verdicts/patientDetails';
import type { PatientMatch, Proof } from '../shared/verdicts/patientMatch';
import { isParticular, moreThanName } from '../shared/verdicts/patientMatch';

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
			"A family may share one, so give a name or date of birth too. Alone, it may miss a patient's second number in a practice of over 2,000.",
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
			"The name, date of birth and numbers that you fill in must not differ from the patient's. Without a date of birth, an email or the patient's main phone number, the node reads all patients once a run, which takes about a minute for every 12,000.",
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
			'An item is refused if one of these is empty, and finds only a patient with whom they all agree, so that a caller cannot be identified by less',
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
	if (couldIdentify(settings)) return;
	const [first] = detailsGiven(settings);
	throw new Failure(
		first
			? `'${detailFields.find(({ name }) => name === first)?.displayName}' alone does not say who the patient is, and every other detail is empty`
			: 'There is nothing to find the patient by, because every detail is empty',
		"Fill in a name and date of birth, and check that their expressions find the input's columns.",
	);
}

const finderOf = perRun((api: ApiClient) => new PatientFinder(api));

function itemCount(context: RunContext): number {
	const { node, data } = context.getExecuteData();
	// A tool call is one item, but carries the agent's input.
	return node.name === context.getNode().name ? (data.main?.[0]?.length ?? 1) : 1;
}

/** Where the node asks for a name and a detail came blank, what is left may be a relative's or a namesake's. */
function proofFor({ context, settings }: CallOf<typeof findFields>): Proof {
	const { parameters } = context.getNode();
	const asked = detailFields
		.map(({ name }) => name)
		.filter((name) => stringOf(parameters[name])?.replace(/^=/, '').trim());
	const isIncomplete =
		asked.some((name) => isAmong(NAMES, name)) && asked.some((name) => !settings[name]);
	const asksForMore = moreThanName(asked);
	const required = detailsGiven(settings).filter((name) =>
		settings.requiredDetails?.includes(name),
	);
	return (agrees) =>
		required.every((name) => agrees.includes(name)) &&
		(!isIncomplete || (isParticular(agrees) && (!asksForMore || moreThanName(agrees))));
}

/** Says how many match and never who, since the answer may be read out to a caller. */
function notFound({ same, similar }: PatientMatch): Failure {
	const doubt =
		similar.length > 0 ? ' A similar patient is registered, and may be the one who is meant.' : '';
	return same.length === 0
		? new Failure(
				'No patient has all of these details',
				`Check each of them, and that none is empty.${doubt}`,
			)
		: new Failure(
				`${same.length} patients have these details`,
				'Add another, such as the date of birth.',
			);
}

export async function findPatient(call: CallOf<typeof findFields>): Promise<Outcome[]> {
	const { api, context, settings } = call;
	const match = await finderOf(api).match(settings, itemCount(context), proofFor(call));
	const [only, another] = match.same;
	const match_count = match.same.length;
	if (only && !another) {
		const unmatched = [...only.differs, ...only.lacks];
		const unmatched_details = detailFields
			.filter(({ name }) => unmatched.includes(name))
			.map(apiKey);
		return [
			{
				json: {
					match: 'found',
					match_count,
					...present(call, only.patient).json,
					unmatched_details,
				},
			},
		];
	}
	if (settings.failUnlessFound) return [notFound(match)];
	if (only) return [{ json: { match: 'ambiguous', match_count } }];
	return [{ json: { match: 'none', match_count, similar_count: match.similar.length } }];
}
