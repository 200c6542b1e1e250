import { badField } from '../errors';
import { having, listRoute, readRoutes } from '../http/lists';
import { created, getRoute, ok, route, target } from '../http/route';
import * as is from '../http/rules';
import { sanitize } from '../practice/html';
import type { Practice } from '../practice/practice';
import { startReport } from '../practice/reports';
import { createTask } from '../practice/tasks';
import type { Note, Transmission } from '../store/rows';
import { expirableFileView, importBatchView, linkedToPatient, noteView } from '../views/records';
import { REPORT_TYPES } from './enums';
import { checkBookingOf, optionalId, optionalText } from './fields';

const NOTE = {
	content: is.text,
	title: optionalText,
	booking_id: optionalId,
	clinician_id: optionalId,
};

function withStoredContent<T extends { content?: string }>({ settings }: Practice, body: T): T {
	if (body.content === undefined || settings.quirks.plainTextTasks) return body;
	const content = sanitize(body.content);
	if (content.trim() === '') throw badField('content', 'must be more than blank');
	return { ...body, content };
}

const noteRoutes = [
	...readRoutes('/v1/notes', 'notes.read', {
		table: 'notes',
		view: noteView,
		filters: { patient_id: is.uuid, booking_id: is.uuid },
		select: ({ patient_id, booking_id }) => having<Note>({ booking_id, patient_id }),
	}),
	route(
		'POST /v1/notes',
		'notes.create',
		{ body: is.object({ patient_id: is.uuid, content: NOTE.content }, NOTE) },
		({ practice, body }) => {
			checkBookingOf(practice, body);
			const defaults = { title: null, booking_id: null, clinician_id: null };
			const note = practice.data.notes.insert({
				...defaults,
				...withStoredContent(practice, body),
				creation_source: 'api',
			});
			return created(noteView(note, practice));
		},
	),
	route('PATCH /v1/notes/:id', 'notes.update', { body: is.object({}, NOTE) }, (call) => {
		const { practice, body } = call;
		const note = target(call, 'notes');
		if (note.creation_source !== 'api') {
			throw badField('id', 'names a note that was not created through the API', 'not_editable');
		}
		checkBookingOf(practice, { ...note, ...body });
		return ok(
			noteView(practice.data.notes.update(note.id, withStoredContent(practice, body)), practice),
		);
	}),
];

const ASSIGNEE = is.object({ assignee_type: is.oneOf(['staff_member']), assignee_id: is.uuid }, {});
const TASK = is.object(
	{ content: is.text, due_date: is.date },
	{
		assignees: is.arrayOf(ASSIGNEE),
		is_remindable: is.boolean,
		is_urgent: is.boolean,
		patient_id: optionalId,
	},
);
const REPORT = is.object(
	{ report_type: is.oneOf(REPORT_TYPES) },
	{ start_date: is.date, end_date: is.date },
);

export const recordRoutes = [
	...noteRoutes,
	listRoute('/v1/transmissions', 'transmissions.read', {
		table: 'transmissions',
		view: linkedToPatient('transmission'),
		filters: { patient_id: is.uuid },
		select: (filters) => having<Transmission>(filters),
	}),
	route('POST /v1/human_tasks', 'human_tasks.create', { body: TASK }, ({ practice, body }) => {
		const task = createTask(practice, {
			...withStoredContent(practice, body),
			creation_source: 'api',
		});
		return created(linkedToPatient('human_task')(task, practice));
	}),
	route('POST /v1/reports', 'reports.create', { body: REPORT }, ({ practice, body }) => {
		if (body.start_date && body.end_date && body.end_date < body.start_date) {
			throw badField('end_date', 'must not be before start_date');
		}
		return created(expirableFileView(startReport(practice, body), practice));
	}),
	...readRoutes('/v1/expirable_files', 'expirable_files.read', {
		table: 'files',
		view: expirableFileView,
	}),
	getRoute(
		'/v1/remote_file_import_batches/:id',
		'remote_file_import_batches.read',
		'importBatches',
		importBatchView,
	),
];
