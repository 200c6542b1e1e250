import { randomUUID } from 'node:crypto';
import { having, readRoutes } from '../http/lists';
import { json, type Reply } from '../http/messages';
import { created, route, type Route } from '../http/route';
import * as is from '../http/rules';
import { createDocument, shareIfAsked } from '../practice/documents';
import type { DocumentTable, NewDocument } from '../practice/documents';
import { startImport, uploadOf, type FileFields, type FileImport } from '../practice/imports';
import type { Practice } from '../practice/practice';
import type { PatientDocument } from '../store/rows';
import { newRow } from '../store/table';
import { without } from '../views/common';
import { documentView, importBatchView } from '../views/records';
import { DOCUMENT_STATUSES } from './enums';
import * as field from './fields';

type Submission = NewDocument & FileFields;

interface Kind {
	table: DocumentTable;
	object: string;
	body: is.Rule<Submission>;
}

const DOCUMENT = {
	...field.FILE,
	status: is.oneOf(['awaiting_review', 'complete', 'draft', 'reviewed']),
	description: field.optionalText,
	booking_id: field.optionalId,
	clinician_id: field.optionalId,
	automatically_create_resource_permission_for_patient: is.boolean,
	notify_patient_of_resource_permission: is.boolean,
};

const RESULT_ITEM = {
	is_abnormal: is.nullable(is.boolean),
	notes: field.optionalText,
	observation_code: field.optionalText,
	observation_name: field.optionalText,
	observation_text: field.optionalText,
	observation_value: is.nullable(is.number),
	observation_value_precision: field.optionalChoice(['<', '=', '>']),
	observation_value_units: field.optionalText,
	observed_at: field.optionalTimestamp,
	reference_range_lower_bound: is.nullable(is.number),
	reference_range_upper_bound: is.nullable(is.number),
	status: field.optionalChoice(['corrected', 'final', 'pending']),
};

const LETTER: Kind = {
	table: 'letters',
	object: 'letter',
	body: field.withFile(is.object({ patient_id: is.uuid }, { ...DOCUMENT, title: is.text }), true),
};

const TEST_RESULT: Kind = {
	table: 'testResults',
	object: 'test_result',
	body: field.withFile(
		is.object(
			{ patient_id: is.uuid, title: is.text },
			{ ...DOCUMENT, test_result_items: is.arrayOf(is.object({}, RESULT_ITEM)) },
		),
		false,
	),
};

const fieldsOf = (submission: Submission): NewDocument =>
	without(submission, 'file_url', 'file_base64', 'filename');

/** The record exists at once, and stays without a file if the import fails. */
function createOne(practice: Practice, kind: Kind, submission: Submission): object {
	const upload = uploadOf(submission);
	const batchId = upload ? randomUUID() : null;
	const document = createDocument(practice, kind.table, {
		...fieldsOf(submission),
		filename: upload?.filename,
		remote_file_import_batch_id: batchId,
	});
	const attach = (): string => {
		shareIfAsked(practice, document);
		return document.id;
	};
	if (upload && batchId) startImport(practice, kind.object, [{ upload, attach }], { id: batchId });
	else shareIfAsked(practice, document);
	return { ...documentView(kind.object)(document, practice), remote_file_import_batch_id: batchId };
}

/** In a batch, the record is made only once its file has been imported. */
function deferred(practice: Practice, kind: Kind, submission: Submission): FileImport | undefined {
	const upload = uploadOf(submission);
	if (!upload) return undefined;
	const fields = { ...fieldsOf(submission), filename: upload.filename };
	const attach = (remote_file_import_batch_id: string): string => {
		const document = createDocument(practice, kind.table, {
			...fields,
			remote_file_import_batch_id,
		});
		shareIfAsked(practice, document);
		return document.id;
	};
	return { upload, attach };
}

function createMany(practice: Practice, kind: Kind, submissions: Submission[]): Reply {
	const imports = submissions.map((submission) => deferred(practice, kind, submission));
	const files = imports.filter((file) => file !== undefined);
	const batch = files.length > 0 ? startImport(practice, kind.object, files) : undefined;
	const items = submissions.map((submission, position) => {
		const file = imports[position];
		const imported = file && batch?.items[files.indexOf(file)];
		return {
			object: `${kind.object}_batch_item`,
			position,
			status: imported?.status ?? 'succeeded',
			remote_file_import_batch_item_id: imported?.id ?? null,
			[kind.object]: imported ? null : createOne(practice, kind, submission),
		};
	});
	return json(batch ? 202 : 201, {
		object: `${kind.object}_batch`,
		...newRow(practice.now()),
		items,
		remote_file_import_batch: batch ? importBatchView(batch, practice) : null,
	});
}

function createRoutes(kind: Kind): Route[] {
	const scope = `${kind.object}s.create`;
	const batch = is.object({ items: is.arrayOf(kind.body, 1, 100) }, {});
	return [
		route(`POST /v1/${kind.object}s`, scope, { body: kind.body }, ({ practice, body }) => {
			field.checkBookingOf(practice, body);
			return created(createOne(practice, kind, body));
		}),
		route(`POST /v1/${kind.object}_batches`, scope, { body: batch }, ({ practice, body }) => {
			body.items.forEach((item, position) => {
				field.checkBookingOf(practice, item, `items[${position}].booking_id`);
			});
			return createMany(practice, kind, body.items);
		}),
	];
}

const OWNERS = { patient_id: is.uuid, booking_id: is.uuid };

export const documentRoutes = [
	...createRoutes(LETTER),
	...createRoutes(TEST_RESULT),
	...readRoutes('/v1/letters', 'letters.read', {
		table: 'letters',
		view: documentView('letter'),
		filters: OWNERS,
		select: ({ patient_id, booking_id }) => having<PatientDocument>({ booking_id, patient_id }),
	}),
	...readRoutes('/v1/test_results', 'test_results.read', {
		table: 'testResults',
		view: documentView('test_result'),
		filters: { ...OWNERS, status: is.oneOf(DOCUMENT_STATUSES), created_since: is.timestamp },
		select: ({ patient_id, booking_id, status, created_since = '' }) => {
			const selection = having<PatientDocument>({ booking_id, patient_id, status });
			return {
				...selection,
				where: (result) => result.created_at >= created_since && selection.where(result),
			};
		},
	}),
];
