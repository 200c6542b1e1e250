import type { IDataObject } from 'n8n-workflow';

import type { Sender } from '../shared/api/client';
import { readLists } from '../shared/api/pages';
import { field } from '../shared/fields/field';
import type { Call } from '../shared/jobs/call';
import { API } from '../shared/model/api';
import { ownerIds } from '../shared/model/owners';
import { contactNumber, nameOf } from '../shared/model/people';
import type { Invoice, Payment } from '../shared/model/records/billing';
import type { Patient } from '../shared/model/records/people';
import { extended } from '../shared/model/shape';
import type { LookUp } from '../shared/triggers/event';

type Billed = Invoice | Payment;

export const includePatient = field({
	displayName: 'Include Patient',
	name: 'includePatient',
	type: 'boolean',
	default: false,
	description:
		"Whether to add the patient's name and contact details. This takes one more request for every 25 patients.",
	wire: { local: true },
});

/** The records, each with its `patient`: null where it names none, or one whom the API does not list. */
export async function withPatients<R extends Billed>(api: Sender, records: R[]): Promise<R[]> {
	const endpoint = API.patients.list;
	const unread = [...new Set(records.flatMap((record) => ownerIds(record, 'patient')))];
	const patients = new Map<string | undefined, Patient>();
	while (unread.length > 0) {
		const ids = unread.splice(0, endpoint.maxIds);
		const found = await readLists(api, [{ endpoint, query: { 'ids[]': ids } }], ids.length);
		for (const patient of found) patients.set(patient.id.toLowerCase(), patient);
	}
	return records.map((record) => {
		const patient = patients.get(ownerIds(record, 'patient')[0]) ?? null;
		return extended(record, { patient } as Partial<R>);
	});
}

export async function withPatientsIfAsked<R extends Billed>(
	{ api, settings }: Call<object, { includePatient?: boolean }>,
	records: R[],
): Promise<R[]> {
	return settings.includePatient ? await withPatients(api, records) : records;
}

/** For a trigger. An event waits for its patient, since a workflow that asked for them needs them. */
export function patientsIfAsked<R extends Billed>(settings: {
	includePatient?: boolean;
}): LookUp<R> | undefined {
	if (!settings.includePatient) return undefined;
	return {
		batchSize: API.patients.list.maxIds,
		async read(hits, api) {
			const records = await withPatients(
				api,
				hits.map(({ record }) => record),
			);
			return hits.map((hit, index) => ({ ...hit, record: records[index] ?? hit.record }));
		},
	};
}

/** An included patient, under the keys that a simplified booking has for its own. */
export function includedPatient({ patient }: Billed): IDataObject {
	if (patient === undefined) return {};
	return {
		patient_name: nameOf(patient),
		patient_email: patient?.email ?? null,
		patient_phone_number: contactNumber(patient),
		patient_is_opted_out_of_sms: patient?.is_opted_out_of_sms ?? null,
	};
}
