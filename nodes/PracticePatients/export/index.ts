import { fetchRecord } from '../../shared/actions/get';
import { fields, required } from '../../shared/fields/field';
import { outputBinaryField } from '../../shared/fields/files';
import { patientId } from '../../shared/fields/locators';
import type { CallOf, Output } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import { nameOf } from '../../shared/model/people';
import { concealContacts } from '../../shared/testRuns/contacts';
import { testRunOf } from '../../shared/testRuns/verdict';
import { londonToday } from '../../shared/values/dates';
import { Collection } from './collect';
import { safeName } from './fileNames';
import { summaryPage } from './page';
import type { Entries } from './zip';
import { storeZip } from './zip';

export const exportFields = fields(
	{
		displayName:
			'An export takes about a minute. Read it before it goes to the patient, since a note or a letter may mention other people.',
		name: 'exportNotice',
		type: 'notice',
		default: '',
	},
	required(patientId),
	outputBinaryField,
);

function asJson(value: unknown): string {
	return JSON.stringify(value, null, '\t');
}

export async function exportPatient(call: CallOf<typeof exportFields>): Promise<Output[]> {
	const { context, settings } = call;
	const patient = await fetchRecord(call, API.patients.get);
	const collection = await Collection.of(call, patient);
	const { files, gaps } = collection;
	// The concealing of a test run's items cannot see into a zip.
	const isTest = await testRunOf(context);
	const sections = isTest ? concealContacts(collection.sections) : collection.sections;

	const entries: Entries = new Map();
	entries.set('summary.html', summaryPage(patient, sections, gaps));
	entries.set('records/missing.json', asJson(gaps));
	for (const { key, records, hasGaps } of sections) {
		// An empty file would say that there are none.
		if (records.length > 0 || !hasGaps) entries.set(`records/${key}.json`, asJson(records));
	}
	for (const [path, file] of files) entries.set(path, file);
	const patient_name = nameOf(patient);
	const name = `Records of ${safeName(patient_name ?? patient.id)} ${londonToday()}.zip`;
	const zip = await storeZip(context, name, entries);

	const json = {
		patient_id: patient.id,
		patient_name,
		is_complete: gaps.length === 0,
		missing: gaps,
		record_counts: Object.fromEntries(sections.map(({ key, records }) => [key, records.length])),
		file_count: files.size,
	};
	return [{ json, binary: { [settings.binaryPropertyName ?? outputBinaryField.default]: zip } }];
}
