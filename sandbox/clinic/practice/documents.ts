import type { PatientDocument } from '../store/rows';
import { newRow, type Overrides } from '../store/table';
import type { Practice } from './practice';

export type DocumentTable = 'letters' | 'testResults';
export type NewDocument = Overrides<PatientDocument> & { patient_id: string };

const BLANK_RESULT_ITEM = {
	object: 'test_result_item',
	is_abnormal: null,
	notes: null,
	observation_code: null,
	observation_name: null,
	observation_text: null,
	observation_value: null,
	observation_value_precision: null,
	observation_value_units: null,
	observed_at: null,
	reference_range_lower_bound: null,
	reference_range_upper_bound: null,
	status: null,
};

const SHARED = {
	automatically_create_resource_permission_for_patient: true,
	notify_patient_of_resource_permission: true,
};

export function createDocument(
	practice: Practice,
	table: DocumentTable,
	{ test_result_items = [], ...fields }: NewDocument,
): PatientDocument {
	const createdAt = fields.created_at ?? practice.now();
	const items = test_result_items.map((item) => ({
		...newRow(createdAt),
		...BLANK_RESULT_ITEM,
		...item,
	}));
	const sharing = table === 'letters' && practice.settings.quirks.sharesLetters ? SHARED : {};
	return practice.data[table].insert(
		{
			patient_id: fields.patient_id,
			booking_id: null,
			clinician_id: null,
			title: null,
			status: 'awaiting_review',
			description: null,
			filename: null,
			automatically_create_resource_permission_for_patient: false,
			notify_patient_of_resource_permission: null,
			remote_file_import_batch_id: null,
			test_result_items: table === 'testResults' ? items : undefined,
		},
		{ ...fields, ...sharing },
	);
}

/** Sharing notifies the patient unless the request said not to. */
export function shareIfAsked(practice: Practice, document: PatientDocument): void {
	if (
		document.automatically_create_resource_permission_for_patient &&
		document.notify_patient_of_resource_permission !== false
	) {
		practice.email('record_shared', document);
	}
}
