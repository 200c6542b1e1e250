import type { Clinic } from '../../../sandbox/clinic';

const DETAILS = 'id first_name last_name date_of_birth email mobile phone nhs_number postcode';

/** The ids and details of the clinic's patients and leads that stand anywhere in a state. */
export function detailsIn(state: unknown, { data }: Clinic) {
	// A short word could turn up by chance inside a long run of hashes.
	const text = JSON.stringify(state).replace(/[\w-]{48,}/g, (run) =>
		(run.match(/[\da-f-]{36}/g) ?? []).join(),
	);
	return [...data.patients.all(), ...data.leads.all()]
		.flatMap((person) => DETAILS.split(' ').map((key) => person[key]))
		.filter((detail) => detail && text.includes(detail.replace(/^0/, '')));
}
