import type { IDataObject } from 'n8n-workflow';

import type { Clinic } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import type { TableName } from '../../../sandbox/clinic/store/tables';
import { DAY, HOUR, stamp } from '../../../sandbox/clinic/time';

interface Late {
	/** When lists begin to show it. */
	visibleAt?: number;
}

/** How to make an event happen to the record `id` in a clinic that has its seeded patients. */
export interface Case {
	node: string;
	table: TableName;
	parameters?: IDataObject;
	/** Makes the record as it is before the event. `days` says how far off a visit is. */
	prepare?(clinic: Clinic, id: string, days?: number): unknown;
	happen(clinic: Clinic, id: string, late?: Late, days?: number): unknown;
	/** How many polls it takes, if more than one. */
	polls?: number;
	/** Its records leave their table. */
	isRemoval?: true;
	/** Some of what the item holds. */
	item: IDataObject;
}

const scheduling = { node: 'practiceSchedulingTrigger', table: 'bookings' } as const;
const forms = { node: 'practiceFormsTrigger', table: 'formResponses' } as const;
const leads = { node: 'practiceLeadsTrigger', table: 'leads' } as const;

const book: Case['prepare'] = ({ act, now }, id, days = 10) =>
	act.addBooking({ id, start_time: stamp(now() + days * DAY) });

const sendForm: Case['prepare'] = ({ act, now }, id) =>
	act.sendForm({ id, due_at: stamp(now() + 20 * DAY) });

const billing = { node: 'practiceBillingTrigger', table: 'invoices' } as const;
const members = {
	node: 'practicePatientsTrigger',
	table: 'listMembers',
	parameters: { listId: { __rl: true, mode: 'id', value: SEED.lists.waiting } },
	item: { list_id: SEED.lists.waiting, patient_id: SEED.patients.sian },
} as const;

const addMember: Case['happen'] = ({ act }, id, late) =>
	act.insert('listMembers', { id, ...members.item, ...late });

/** The events of the first release, whose saved states are fixtures. */
export const FIRST_CASES: Record<string, Case> = {
	bookingCanceled: {
		...scheduling,
		prepare: book,
		happen: ({ act }, id, late) => act.cancelBooking(id, { reason: 'too_unwell', ...late }),
		item: { cancellation_reason: 'too_unwell', cancellation_source: 'staff_member' },
	},
	bookingCreated: {
		...scheduling,
		happen: ({ act, now }, id, late, days = 10) =>
			act.addBooking({ id, start_time: stamp(now() + days * DAY), ...late }),
		item: { status: 'confirmed', patient_id: SEED.patients.sian },
	},
	bookingEnded: {
		...scheduling,
		parameters: { hoursAfter: 0 },
		prepare: book,
		happen: ({ act, now }, id, late) =>
			act.editBooking(id, { start_time: stamp(now() - HOUR), end_time: stamp(now()), ...late }),
		item: { status: 'confirmed' },
	},
	bookingRescheduled: {
		...scheduling,
		prepare: book,
		happen: ({ act, data }, id, late) =>
			act.rescheduleBooking(id, Date.parse(`${data.bookings.get(id)?.start_time}`) + DAY, late),
		item: { status: 'confirmed' },
	},
	bookingStartsSoon: {
		...scheduling,
		parameters: { hoursBefore: 72 },
		prepare: ({ act, now }, id) => act.addBooking({ id, start_time: stamp(now() + 40 * DAY) }),
		happen: ({ act, now }, id, late) => act.rescheduleBooking(id, now() + 71 * HOUR, late),
		item: { status: 'confirmed' },
	},
	bookingStatusChanged: {
		...scheduling,
		parameters: { statuses: ['did_not_attend'] },
		prepare: book,
		happen: ({ act }, id, late) => act.setBookingStatus(id, 'did_not_attend', late),
		item: { status: 'did_not_attend', previous_status: 'confirmed' },
	},
	recallOverdue: {
		...scheduling,
		prepare: ({ act, now }, id) =>
			act.addRecall({ id, recall_due_date: stamp(now() - DAY).slice(0, 10) }),
		happen: ({ act }, id, late) => act.setBookingStatus(id, 'overdue_for_recall', late),
		item: { status: 'overdue_for_recall' },
	},
	formCompleted: {
		...forms,
		prepare: sendForm,
		happen: ({ act }, id, late) => act.completeForm(id, { score: 7, ...late }),
		item: { status: 'completed', total_score: 7 },
	},
	formOverdue: {
		...forms,
		prepare: sendForm,
		happen: ({ act }, id, late) => act.markFormOverdue(id, late),
		item: { status: 'overdue' },
	},
	importBatchFinished: {
		node: 'practiceFilesTrigger',
		table: 'importBatches',
		happen: ({ act }, id, late) => {
			act.addImportBatch({ id, items: ['succeeded', 'failed'] });
			act.addTestResult({ remote_file_import_batch_id: id, ...late });
		},
		item: { completed_count: 1, failed_count: 1, total_count: 2, has_failed_item: true },
	},
	patientCreated: {
		node: 'practicePatientsTrigger',
		table: 'patients',
		happen: ({ act }, id, late) => act.addPatient({ id, ...late }),
		item: { first_name: 'Alex' },
	},
	leadCreated: {
		...leads,
		happen: ({ act }, id, late) => act.addLead({ id, ...late }),
		item: { stage_id: SEED.stages.new },
	},
	leadStageChanged: {
		...leads,
		prepare: ({ act }, id) => act.addLead({ id }),
		happen: ({ act }, id, late) => act.moveLead(id, SEED.stages.contacted, late),
		item: { stage_id: SEED.stages.contacted, previous_stage_id: SEED.stages.new },
	},
	invoiceStatusChanged: {
		node: 'practiceBillingTrigger',
		table: 'invoices',
		prepare: ({ act }, id) => act.addInvoice({ id }),
		happen: ({ act }, id, late) => act.setInvoiceStatus(id, 'overdue', late),
		item: { status: 'overdue', previous_status: 'unpaid' },
	},
	paymentReceived: {
		node: 'practiceBillingTrigger',
		table: 'payments',
		happen: ({ act }, id, late) => act.addPayment({ id, ...late }),
		item: { currency: 'gbp' },
	},
	testResultCreated: {
		node: 'practiceRecordsTrigger',
		table: 'testResults',
		happen: ({ act }, id, late) => act.addTestResult({ id, abnormal: true, ...late }),
		item: { has_abnormal_item: true },
	},
};

export const CASES: Record<string, Case> = {
	...FIRST_CASES,
	bookingChanged: {
		...FIRST_CASES.bookingRescheduled,
		item: { changes: ['time'], passes_filters: true },
	},
	patientUpdated: {
		...FIRST_CASES.patientCreated,
		prepare: ({ act }, id) => act.addPatient({ id }),
		happen: ({ act }, id, late) => act.updatePatient(id, { email: 'new@example.com', ...late }),
		item: { email: 'new@example.com' },
	},
	listMemberAdded: { ...members, happen: addMember },
	listMemberRemoved: {
		...members,
		prepare: (clinic, id) => addMember(clinic, id),
		happen: ({ act }, id) => act.remove('listMembers', id),
		polls: 2,
		isRemoval: true,
	},
	leadUpdated: {
		...leads,
		prepare: ({ act }, id) => act.addLead({ id }),
		happen: ({ act }, id, late) => act.updateLead(id, { presenting_problem: 'Knee', ...late }),
		item: { presenting_problem: 'Knee' },
	},
	leadConverted: {
		...leads,
		prepare: ({ act }, id) => act.addLead({ id }),
		happen: ({ act }, id, late) => act.convertLead(id, late),
		item: { stage_id: SEED.stages.converted },
	},
	invoiceCreated: {
		...billing,
		happen: ({ act }, id, late) => act.addInvoice({ id, ...late }),
		item: { status: 'unpaid' },
	},
	invoiceUpdated: {
		...billing,
		prepare: ({ act }, id) => act.addInvoice({ id, line_items: [] }),
		happen: ({ act }, id, late) => act.updateInvoice(id, { total: 9000, ...late }),
		item: { total: 9000 },
	},
	paymentRefunded: {
		...FIRST_CASES.paymentReceived,
		prepare: ({ act, now }, id) => act.addPayment({ id, created_at: stamp(now() - 400 * DAY) }),
		happen: ({ act }, id) => act.refundPayment(id, { id, amount: 500 }),
		item: { refund: { amount: 500 } },
	},
	letterCreated: {
		node: 'practiceRecordsTrigger',
		table: 'letters',
		happen: ({ act }, id, late) => act.addLetter({ id, ...late }),
		item: { title: 'Clinic letter' },
	},
	noteCreated: {
		node: 'practiceRecordsTrigger',
		table: 'notes',
		happen: ({ act }, id, late) => act.addNote({ id, ...late }),
		item: { title: 'Phone call' },
	},
	taskCompleted: {
		node: 'practiceTasksTrigger',
		table: 'tasks',
		prepare: ({ act }, id) => act.addTask({ id }),
		happen: ({ act }, id, late) => act.completeTask(id, late),
		item: { content: 'Call back' },
	},
};

/** The events that offer Start From. */
export const DATED_EVENTS = [
	...['bookingCanceled', 'bookingCreated', 'bookingEnded', 'formCompleted', 'invoiceCreated'],
	...['leadCreated', 'letterCreated', 'noteCreated', 'patientCreated', 'paymentReceived'],
	...['paymentRefunded', 'taskCompleted', 'testResultCreated'],
];
