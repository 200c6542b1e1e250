import type { Act } from '../act';
import { nextFreeSlot } from '../practice/diary';
import { startImport, UNREADABLE_FILE } from '../practice/imports';
import { inventedPdf } from '../practice/files';
import type { Practice } from '../practice/practice';
import { SEED } from '../seed/ids';
import type { Booking } from '../store/rows';
import type { Row } from '../store/table';
import { DAY, HOUR, londonDate, MINUTE, stamp } from '../time';

interface Happening {
	label: string;
	happen: (act: Act, practice: Practice) => Row;
}

function book(act: Act, practice: Practice): Booking {
	const variant = practice.data.serviceVariants.need(SEED.variants.consultation);
	const from = londonDate(practice.now() + 2 * DAY);
	const slot = nextFreeSlot(practice, variant, SEED.clinicians.okafor, from);
	return act.addBooking(slot ? { start_time: stamp(slot.start) } : {});
}

/** The next visit that still stands, booked now if there is none. */
function comingBooking(act: Act, practice: Practice): Booking {
	const now = stamp(practice.now());
	const [next] = practice.data.bookings
		.where('status', 'confirmed')
		.filter(({ start_time }) => (start_time ?? '') > now)
		.sort((a, b) => (a.start_time ?? '').localeCompare(b.start_time ?? ''));
	return next ?? book(act, practice);
}

/** A visit that has begun and is still marked as confirmed, made up now if there is none. */
function begunBooking(act: Act, { data, now }: Practice): Booking {
	const begun = data.bookings
		.where('status', 'confirmed')
		.find(({ start_time }) => start_time && start_time < stamp(now()));
	return begun ?? act.addBooking({ start_time: stamp(now() - HOUR) });
}

function failImport(act: Act, practice: Practice): Row {
	// Only a result's link makes a batch discoverable, so one of the two files succeeds.
	const files = [null, UNREADABLE_FILE].map((error) => ({
		upload: { filename: 'blood-count.pdf', bytes: inventedPdf('Full blood count'), error },
		attach: (remote_file_import_batch_id: string) =>
			act.addTestResult({ filename: 'blood-count.pdf', remote_file_import_batch_id }).id,
	}));
	return startImport(practice, 'test_result', files);
}

/**
 * What the page's buttons do, by the last part of their path. A change goes to an existing record
 * where there is one, since a trigger that compares two looks must have seen the record before.
 */
export const HAPPENINGS = new Map<string, Happening>(
	Object.entries<Happening>({
		book: { label: 'Book a visit', happen: book },
		'book-tomorrow': {
			label: 'Book a visit for just over 24 hours from now',
			happen: (act, { now }) => act.addBooking({ start_time: stamp(now() + DAY + MINUTE) }),
		},
		'cancel-booking': {
			label: 'Cancel the next visit',
			happen: (act, practice) =>
				act.cancelBooking(comingBooking(act, practice).id, {
					reason: 'too_unwell',
					source: 'patient',
				}),
		},
		'reschedule-booking': {
			label: 'Move the next visit back a week',
			happen: (act, practice) => {
				const { id, start_time } = comingBooking(act, practice);
				return act.rescheduleBooking(id, Date.parse(start_time ?? '') + 7 * DAY);
			},
		},
		'no-show': {
			label: 'Mark a visit as not attended',
			happen: (act, practice) =>
				act.setBookingStatus(begunBooking(act, practice).id, 'did_not_attend'),
		},
		'complete-form': {
			label: 'Complete a form with a high score',
			happen: (act, { data }) => {
				const { id, questions } = data.forms.need(SEED.forms.scored);
				const answers = Object.fromEntries(questions.map(({ title }) => [title, 'Every day']));
				return act.completeForm(act.sendForm({ digital_form_id: id }).id, { answers });
			},
		},
		'new-patient': { label: 'Register a patient', happen: (act) => act.addPatient() },
		'new-lead': { label: 'Receive an enquiry', happen: (act) => act.addLead() },
		'move-lead': {
			label: 'Move a lead to another stage',
			happen: (act, { data }) => {
				const lead = data.leads.get(SEED.leads.website) ?? act.addLead();
				const { new: first, contacted } = SEED.stages;
				return act.moveLead(lead.id, lead.stage_id === first ? contacted : first);
			},
		},
		'invoice-overdue': {
			label: 'Let an invoice become overdue',
			happen: (act, { data }) => {
				const invoice = data.invoices.where('status', 'unpaid')[0] ?? act.addInvoice();
				// The next press then finds an unpaid invoice that triggers have had time to see.
				act.addInvoice();
				return act.setInvoiceStatus(invoice.id, 'overdue');
			},
		},
		payment: {
			label: 'Receive a payment',
			happen: (act, { data }) => {
				const invoice = data.invoices.where('status', 'overdue')[0] ?? act.addInvoice();
				return act.addPayment({ invoice_id: invoice.id });
			},
		},
		'abnormal-result': {
			label: 'Receive an abnormal test result',
			happen: (act) => act.addTestResult({ abnormal: true }),
		},
		'failed-import': { label: 'Import two files, of which one fails', happen: failImport },
	}),
);
