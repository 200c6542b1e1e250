import type { ApiClient } from '../../../shared/api/client';
import { Failure, settle } from '../../../shared/api/failure';
import { API } from '../../../shared/model/api';
import type { Patient } from '../../../shared/model/records/people';
import type { Check } from '../assumptions';
import { ASSUMPTIONS } from '../assumptions';
import type { Finding } from '../finding';
import { finding, unknown, whyUnanswered } from '../finding';
import { impatient } from '../reads/reader';
import type { Samples } from '../reads/samples';
import { checkDetails } from './details';
import { checkLetter, checkResults } from './documents';
import { checkMatching } from './matching';
import { checkRecords } from './records';
import { checkRepeats } from './repeats';
import { Trial } from './trial';
import { checkVisits } from './visits';

/** A word of its own, unlike in Testé or Test-Jones. "ZZ" is how practices sort such a patient last. */
const TEST_WORD = /(?<![\p{L}\p{M}-])(z+-?)?test(-?patient)?(?![\p{L}\p{M}-])/iu;

/** The API cannot delete what the checks leave, so a slip in the picker must not reach a real record. */
export async function readTestPatient(
	api: ApiClient,
	patient_id: string,
	allowAnyName = false,
): Promise<Patient> {
	const reply = await settle(
		async () => await api.send({ endpoint: API.patients.get, ids: { patient_id } }),
	);
	if (reply instanceof Failure) {
		// The list needs the same scope, so it is no way out of a 403.
		const remedy =
			reply.status === 403
				? `Give the client the scope "${API.patients.get.scope}"`
				: 'Choose the patient from the list';
		throw new Failure(
			"Nothing was written, because the 'Test Patient' could not be read",
			`${whyUnanswered(reply)} ${remedy}, or run the check without a test patient.`,
			{ kind: reply.kind },
		);
	}
	const { body } = reply;
	if (allowAnyName || TEST_WORD.test(`${body.first_name} ${body.last_name}`))
		return { ...body, id: patient_id };
	throw new Failure(
		"Nothing was written, because the 'Test Patient' may be a real patient",
		"Choose an invented patient with the word Test in their name. If this one is invented, switch on the option 'Allow Any Name'.",
	);
}

/** Each check that writes, as unknown for one reason. */
export function unwritten(reason: string): Finding[] {
	return Object.values<Partial<Check>>(ASSUMPTIONS)
		.filter((each): each is Check => each.needsTestPatient === true)
		.map((check) => finding(check, unknown(reason)));
}

/** One finding says what was left behind. */
export async function checkByWriting(
	api: ApiClient,
	setting: { samples: Samples; patient: Patient; scopes?: string[] | null },
): Promise<Finding[]> {
	const trial = new Trial({ ...setting, api: impatient(api), signal: api.retryPolicy.signal });
	const [offer] = await setting.samples.offers();
	// The two that count the patient's messages come before whatever sends one.
	await checkLetter(trial);
	await checkVisits(trial, offer);
	await checkDetails(trial);
	await checkMatching(trial);
	await checkResults(trial);
	await checkRecords(trial, offer?.clinician_id);
	await checkRepeats(trial);
	return [trial.remains, ...trial.findings];
}
