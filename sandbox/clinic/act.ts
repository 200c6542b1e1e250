import { createInvoice, createPayment, refundPayment } from './practice/billing';
import { cancelBooking, draftBooking, movedTo } from './practice/bookings';
import { BLANK_PERIOD } from './practice/diary';
import { createDocument, type DocumentTable } from './practice/documents';
import { inventedPdf } from './practice/files';
import { completeForm, createFormResponse, type Completion } from './practice/forms';
import { importItem, tally } from './practice/imports';
import { createLead, createPatient, enterStage, findStage } from './practice/people';
import type { Practice } from './practice/practice';
import { createTask } from './practice/tasks';
import type * as rows from './store/rows';
import type { Fields, Overrides } from './store/table';
import type { RowTypes, TableName } from './store/tables';
import { DAY, londonDate, stamp, type Instant } from './time';

type BookingChanges = Overrides<rows.Booking>;
type DocumentFields = Overrides<rows.PatientDocument> & { bytes?: Buffer; size?: number };

/** An import item's status, or any of its fields. */
type ItemOutcome = string | Partial<rows.ImportItem>;

const itemFields = (outcome: ItemOutcome): Partial<rows.ImportItem> =>
	typeof outcome === 'string' ? { status: outcome } : outcome;

/** What staff and patients do without the API. Nothing is validated, and no email is recorded. */
export class Act {
	constructor(private readonly practice: Practice) {}

	private get usualPatient(): string {
		return this.practice.ids.patients.sian;
	}

	/** Adds a row, given in full, to any table. */
	insert<Name extends TableName>(
		table: Name,
		fields: Fields<RowTypes[Name]> & Overrides<RowTypes[Name]>,
	): RowTypes[Name] {
		return this.practice.data[table].insert(fields, fields);
	}

	edit<Name extends TableName>(
		table: Name,
		id: string,
		changes: Overrides<RowTypes[Name]>,
	): RowTypes[Name] {
		return this.practice.data[table].update(id, changes);
	}

	remove(table: TableName, id: string): void {
		this.practice.data[table].remove(id);
	}

	addPatient(fields: Overrides<rows.Patient> = {}): rows.Patient {
		const person = inventedPerson('Patient', this.practice.data.patients.size + 1);
		return createPatient(this.practice, { ...person, ...fields });
	}

	updatePatient(id: string, changes: Overrides<rows.Patient>): rows.Patient {
		return this.edit('patients', id, changes);
	}

	/** By default a consultation this time tomorrow, whether or not it clashes. */
	addBooking(fields: BookingChanges = {}): rows.Booking {
		const draft = draftBooking(this.practice, {
			patient_id: this.usualPatient,
			service_variant_id: this.practice.ids.variants.consultation,
			start_time: stamp(this.practice.now() + DAY),
			...fields,
		});
		return this.practice.data.bookings.insert(draft, fields);
	}

	/** By default, leave for Dr Okafor. */
	addPeriod(fields: Overrides<rows.AvailabilityPeriod>): rows.AvailabilityPeriod {
		return this.practice.data.availabilityPeriods.insert(BLANK_PERIOD, {
			availability_type: 'unavailability',
			clinician_id: this.practice.ids.clinicians.okafor,
			...fields,
		});
	}

	removePeriod(id: string): void {
		this.practice.data.availabilityPeriods.remove(id);
	}

	addRecall(fields: BookingChanges = {}): rows.Booking {
		const recall_due_date = stamp(this.practice.now() + 30 * DAY).slice(0, 10);
		return this.addBooking({
			status: 'awaiting_recall',
			start_time: null,
			recall_due_date,
			...fields,
		});
	}

	cancelBooking(
		id: string,
		details: BookingChanges & { reason?: string | null; source?: string | null } = {},
	): rows.Booking {
		const { reason = null, source = 'staff_member', ...changes } = details;
		const cancellation = { cancellation_reason: reason, cancellation_source: source };
		return cancelBooking(this.practice, id, { ...cancellation, ...changes });
	}

	rescheduleBooking(id: string, start: Instant, changes: BookingChanges = {}): rows.Booking {
		const times = movedTo(this.practice.data.bookings.need(id), start);
		return this.editBooking(id, { ...times, ...changes });
	}

	setBookingStatus(id: string, status: string, changes: BookingChanges = {}): rows.Booking {
		return this.editBooking(id, { status, ...changes });
	}

	editBooking(id: string, changes: BookingChanges = {}): rows.Booking {
		return this.edit('bookings', id, changes);
	}

	sendForm(fields: Overrides<rows.FormResponse> = {}): rows.FormResponse {
		const defaults = {
			patient_id: this.usualPatient,
			digital_form_id: this.practice.ids.forms.intake,
		};
		return createFormResponse(this.practice, { ...defaults, ...fields });
	}

	completeForm(id: string, completion: Completion = {}): rows.FormResponse {
		return completeForm(this.practice, id, completion);
	}

	markFormOverdue(id: string, changes: Overrides<rows.FormResponse> = {}): rows.FormResponse {
		const now = stamp(this.practice.now());
		const { due_at } = this.practice.data.formResponses.need(id);
		const overdue = { status: 'overdue', due_at: due_at && due_at < now ? due_at : now };
		return this.edit('formResponses', id, { ...overdue, ...changes });
	}

	addLead(fields: Overrides<rows.Lead> = {}): rows.Lead {
		const person = inventedPerson('Enquirer', this.practice.data.leads.size + 1);
		return createLead(this.practice, { ...person, ...fields });
	}

	moveLead(id: string, stageId: string, changes: Overrides<rows.Lead> = {}): rows.Lead {
		const stage = findStage(this.practice, stageId);
		if (!stage) throw new Error(`No such lead stage: ${stageId}`);
		const move = enterStage(this.practice, this.practice.data.leads.need(id), stage);
		return this.edit('leads', id, { ...move, ...changes });
	}

	updateLead(id: string, changes: Overrides<rows.Lead>): rows.Lead {
		return this.edit('leads', id, changes);
	}

	/** Moves the lead to its pipeline's conversion stage, which registers the patient. */
	convertLead(id: string, changes: Overrides<rows.Lead> = {}): rows.Lead {
		const { converted, accepted } = this.practice.ids.stages;
		const isReferral = this.practice.data.leads.need(id).lead_type === 'referral';
		return this.moveLead(id, isReferral ? accepted : converted, changes);
	}

	updateInvoice(id: string, changes: Overrides<rows.Invoice>): rows.Invoice {
		return this.edit('invoices', id, changes);
	}

	addInvoice(fields: Overrides<rows.Invoice> = {}): rows.Invoice {
		const owner = fields.booking_ids?.length ? {} : { patient_id: this.usualPatient };
		return createInvoice(this.practice, { ...owner, ...fields });
	}

	setInvoiceStatus(
		id: string,
		status: string,
		changes: Overrides<rows.Invoice> = {},
	): rows.Invoice {
		return this.edit('invoices', id, { status, ...changes });
	}

	addPayment(fields: Overrides<rows.Payment> = {}): rows.Payment {
		const owner = fields.invoice_id ? {} : { patient_id: this.usualPatient };
		return createPayment(this.practice, { ...owner, ...fields });
	}

	refundPayment(id: string, refund: Partial<rows.Refund> = {}): rows.Payment {
		return refundPayment(this.practice, id, refund);
	}

	addTask(fields: Overrides<rows.Task> = {}): rows.Task {
		const defaults = { content: 'Call back', due_date: londonDate(this.practice.now()) };
		return createTask(this.practice, { ...defaults, creation_source: 'app', ...fields });
	}

	completeTask(id: string, changes: Overrides<rows.Task> = {}): rows.Task {
		return this.edit('tasks', id, {
			completed_at: stamp(this.practice.now()),
			completed_by_staff_member_id: this.practice.ids.staffMembers.reception,
			...changes,
		});
	}

	addNote(fields: Overrides<rows.Note> = {}): rows.Note {
		return this.insert('notes', {
			patient_id: this.usualPatient,
			booking_id: null,
			clinician_id: null,
			title: 'Phone call',
			content: 'Asked about the results.',
			creation_source: 'app',
			...fields,
		});
	}

	removeListMember(listId: string, patientId: string): void {
		const member = this.practice.data.listMembers
			.where('patient_id', patientId)
			.find(({ list_id }) => list_id === listId);
		if (!member) throw new Error(`The patient ${patientId} is not on the list ${listId}`);
		this.remove('listMembers', member.id);
	}

	addListMember(list_id: string, patient_id: string): rows.ListMember {
		return this.insert('listMembers', { list_id, patient_id });
	}

	/**
	 * With a `filename` it has a scanned file, which holds `bytes` or an invented PDF. A `size`
	 * repeats those up to that length as the file is served, so a huge one takes no memory.
	 */
	addLetter(fields: DocumentFields = {}): rows.PatientDocument {
		return this.addDocument('letters', {
			title: 'Clinic letter',
			filename: 'letter.pdf',
			...fields,
		});
	}

	/** Takes a file as `addLetter` does. Without items it has one, flagged if `abnormal`. */
	addTestResult(details: DocumentFields & { abnormal?: boolean } = {}): rows.PatientDocument {
		const { abnormal = false, ...fields } = details;
		const haemoglobin = {
			observation_name: 'Haemoglobin',
			observation_value: abnormal ? 94 : 138,
			observation_value_precision: '=',
			observation_value_units: 'g/L',
			reference_range_lower_bound: 115,
			reference_range_upper_bound: 165,
			is_abnormal: abnormal,
			status: 'final',
		};
		const defaults = { title: 'Full blood count', test_result_items: [haemoglobin] };
		return this.addDocument('testResults', { ...defaults, ...fields });
	}

	/** A batch that stays as given. `addTestResult` links to it by `remote_file_import_batch_id`. */
	addImportBatch(
		details: Omit<Overrides<rows.ImportBatch>, 'items'> & { items?: ItemOutcome[] } = {},
	): rows.ImportBatch {
		const { items: outcomes = ['succeeded'], ...fields } = details;
		const items = outcomes.map((outcome, position) => importItem(position, itemFields(outcome)));
		return this.insert('importBatches', {
			resource_type: 'test_result',
			...tally(items),
			...fields,
		});
	}

	/** Gives each item the outcome at its position; any without one succeeds. */
	finishImportBatch(id: string, outcomes: ItemOutcome[] = []): rows.ImportBatch {
		const items = this.practice.data.importBatches
			.need(id)
			.items.map((item, position) =>
				importItem(position, { id: item.id, ...itemFields(outcomes[position] ?? 'succeeded') }),
			);
		return this.edit('importBatches', id, tally(items));
	}

	private addDocument(
		table: DocumentTable,
		{ bytes, size, ...fields }: DocumentFields,
	): rows.PatientDocument {
		const document = createDocument(this.practice, table, {
			patient_id: this.usualPatient,
			...fields,
		});
		const { id, filename, title } = document;
		if (filename) {
			const file = { filename, bytes: bytes ?? inventedPdf(title ?? filename), size, cleanAt: 0 };
			this.practice.storedFiles.set(id, file);
		}
		return document;
	}
}

function inventedPerson(role: string, number: number): Partial<rows.Person> {
	return {
		first_name: 'Alex',
		last_name: `${role} ${number}`,
		email: `${role.toLowerCase()}${number}@example.com`,
		mobile: `07700900${500 + (number % 500)}`,
		mobile_country_dial_code: 'GB',
	};
}
