import type { View } from '../http/route';
import { downloadUrl } from '../practice/files';
import type { Practice } from '../practice/practice';
import type * as rows from '../store/rows';
import { link, nested, plain, without } from './common';

/** The view of a row whose fields are all public, with a link to its patient. */
export const linkedToPatient =
	(object: string): View<{ patient_id: string | null }> =>
	(row, practice) => ({
		object,
		...row,
		links: { patient: link(practice, 'patients/', row.patient_id) },
	});

export const formView = plain('digital_form');

export const formResponseView: View<rows.FormResponse> = (response, practice) => ({
	object: 'digital_form_response',
	...without(response, 'digital_form_id'),
	digital_form: nested(formView, practice.data.forms.get(response.digital_form_id), practice),
	links: {
		patient: link(practice, 'patients/', response.patient_id),
		transmissions: link(practice, 'transmissions?patient_id=', response.patient_id),
	},
});

const recordLinks = (record: rows.PatientRecord, practice: Practice): object => ({
	patient: link(practice, 'patients/', record.patient_id),
	booking: link(practice, 'bookings/', record.booking_id),
	clinician: link(practice, 'clinicians/', record.clinician_id),
});

export const noteView: View<rows.Note> = (note, practice) => ({
	object: 'note',
	...note,
	links: recordLinks(note, practice),
});

/** A document names its patient, booking and import batch only by their links. */
export const documentView =
	(object: string): View<rows.PatientDocument> =>
	(document, practice) => ({
		object,
		...without(document, 'patient_id', 'booking_id', 'clinician_id', 'description'),
		download_url: downloadUrl(practice, document.id),
		remote_file_import_batch_id: null,
		links: {
			...recordLinks(document, practice),
			remote_file_import_batch: link(
				practice,
				'remote_file_import_batches/',
				document.remote_file_import_batch_id,
			),
		},
	});

export const expirableFileView: View<rows.ExpirableFile> = (file, practice) => ({
	object: 'expirable_file',
	...file,
	attachment_url: downloadUrl(practice, file.id),
});

function createdResource(practice: Practice, type: string, id: string | null): string | null {
	const leadId = id && practice.attachmentOwners.get(id);
	return leadId ? link(practice, 'leads/', leadId) : link(practice, `${type}s/`, id);
}

export const importBatchView: View<rows.ImportBatch> = (batch, practice) => ({
	object: 'remote_file_import_batch',
	...batch,
	items: batch.items.map((item) => ({
		object: 'remote_file_import_batch_item',
		...item,
		created_resource: createdResource(practice, batch.resource_type, item.created_resource_id),
		created_resource_type: item.created_resource_id && batch.resource_type,
	})),
	links: { self: link(practice, 'remote_file_import_batches/', batch.id) },
});
