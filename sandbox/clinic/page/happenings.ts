import type { Act } from '../act';
import { inventedPdf } from '../practice/files';
import { startImport, UNREADABLE_FILE } from '../practice/imports';
import { displayName, findStage } from '../practice/people';
import type { Practice } from '../practice/practice';
import type { Booking } from '../store/rows';
import type { Row } from '../store/table';
import { DAY, HOUR, MINUTE, stamp, toMillis } from '../time';
import { begunBooking, book, bookedPatientId, comingBooking, openForm } from './subjects';
import { patientName, shownTime } from './wording';

interface Outcome {
	record: Row;
	/** Whom it happened to, in words. */
	whom: string;
}

type Happen = (act: Act, practice: Practice) => Outcome | Promise<Outcome>;

export interface Happening {
	label: string;
	happen: Happen;
}

const toPatient = (
	practice: Practice,
	record: Row & { patient_id: string | null },
	detail: string | null,
): Outcome => ({
	record,
	whom: `${patientName(practice, record.patient_id)}: ${detail}`,
});

const toVisit =
	(change: (act: Act, practice: Practice) => Booking): Happen =>
	(act, practice) => {
		const booking = change(act, practice);
		return toPatient(practice, booking, shownTime(booking.start_time));
	};

function move(act: Act, practice: Practice, { id, start_time }: Booking, start: number): Outcome {
	const times = `from ${shownTime(start_time)} to ${shownTime(start)}`;
	return toPatient(practice, act.rescheduleBooking(id, start), times);
}

/** Backdated, so that triggers take the patient and both visits for history. */
const cancelAsDeceased: Happen = (act, practice) => {
	const created_at = stamp(practice.now() - 30 * DAY);
	const patient_id = act.addPatient({ created_at }).id;
	const first = book(act, practice, { patient_id, created_at });
	const start_time = stamp(toMillis(first.start_time ?? 0) + 7 * DAY);
	act.addBooking({ patient_id, created_at, start_time });
	const detail = `${shownTime(first.start_time)}. Their visit on ${shownTime(start_time)} still stands`;
	return toPatient(practice, act.cancelBooking(first.id, { reason: 'patient_deceased' }), detail);
};

const failImport: Happen = (act, practice) => {
	const patient_id = practice.ids.patients.sian;
	const filename = 'blood-count.pdf';
	// Only a result's link makes a batch discoverable, so one of the two files succeeds.
	const files = [null, UNREADABLE_FILE].map((error) => ({
		upload: { filename, bytes: inventedPdf('Full blood count'), error },
		attach: (remote_file_import_batch_id: string) =>
			act.addTestResult({ patient_id, filename, remote_file_import_batch_id }).id,
	}));
	return {
		record: startImport(practice, 'test_result', files),
		whom: patientName(practice, patient_id),
	};
};

const justOverADayOn = ({ now }: Practice): string => stamp(now() + DAY + MINUTE);

/** What staff and patients do at the practice. */
export const HAPPENINGS: Record<string, Happening> = {
	book: { label: "Book a patient's first visit", happen: toVisit(book) },
	'book-tomorrow': {
		label: 'Book a visit for just over 24 hours from now',
		happen: toVisit((act, practice) => act.addBooking({ start_time: justOverADayOn(practice) })),
	},
	'book-video': {
		label: 'Book a video visit for just over 24 hours from now',
		happen: toVisit((act, practice) =>
			act.addBooking({
				patient_id: practice.ids.patients.priya,
				service_variant_id: practice.ids.variants.videoConsultation,
				start_time: justOverADayOn(practice),
				is_remote: true,
				remote_method: 'native_video',
			}),
		),
	},
	'cancel-booking': {
		label: 'Cancel the next visit',
		happen: toVisit((act, practice) =>
			act.cancelBooking(comingBooking(act, practice).id, {
				reason: 'too_unwell',
				source: 'patient',
			}),
		),
	},
	'patient-deceased': {
		label: 'Cancel a visit because the patient has died',
		happen: cancelAsDeceased,
	},
	'reschedule-booking': {
		label: 'Move the next visit back a week',
		happen: (act, practice) => {
			const booking = comingBooking(act, practice);
			return move(act, practice, booking, toMillis(booking.start_time ?? 0) + 7 * DAY);
		},
	},
	'bring-forward': {
		label: 'Move a later visit to 23 hours from now',
		happen: (act, practice) =>
			move(act, practice, comingBooking(act, practice, 2 * DAY), practice.now() + 23 * HOUR),
	},
	'no-show': {
		label: 'Mark a visit as not attended',
		happen: toVisit((act, practice) =>
			act.setBookingStatus(begunBooking(act, practice).id, 'did_not_attend'),
		),
	},
	'complete-sent-form': {
		label: 'Complete the form that was sent last',
		happen: (act, practice) => {
			const { id, digital_form_id } = openForm(act, practice);
			return toPatient(
				practice,
				act.completeForm(id),
				practice.data.forms.need(digital_form_id).title,
			);
		},
	},
	'complete-form': {
		label: 'Complete a form with a high score',
		happen: (act, practice) => {
			const form = practice.data.forms.need(practice.ids.forms.scored);
			const answers = Object.fromEntries(form.questions.map(({ title }) => [title, 'Every day']));
			const { id } = act.sendForm({
				patient_id: bookedPatientId(act, practice),
				digital_form_id: form.id,
			});
			const response = act.completeForm(id, { answers });
			return toPatient(practice, response, `${response.total_score} on ${form.title}`);
		},
	},
	'new-patient': {
		label: 'Register a patient',
		happen: (act) => {
			const record = act.addPatient();
			return { record, whom: displayName(record) };
		},
	},
	'new-lead': {
		label: 'Receive an enquiry',
		happen: (act) => {
			const record = act.addLead();
			return { record, whom: displayName(record) };
		},
	},
	'move-lead': {
		label: 'Move a lead to another stage',
		happen: (act, practice) => {
			const { data, ids } = practice;
			const lead = data.leads.get(ids.leads.website) ?? act.addLead();
			const { new: first, contacted } = ids.stages;
			const record = act.moveLead(lead.id, lead.stage_id === first ? contacted : first);
			return {
				record,
				whom: `${displayName(record)}: ${findStage(practice, record.stage_id)?.name}`,
			};
		},
	},
	'invoice-overdue': {
		label: 'Let an invoice become overdue',
		happen: (act, practice) => {
			const invoice = practice.data.invoices.where('status', 'unpaid')[0] ?? act.addInvoice();
			// The next press then finds an unpaid invoice that triggers have had time to see.
			act.addInvoice();
			return toPatient(
				practice,
				act.setInvoiceStatus(invoice.id, 'overdue'),
				invoice.invoice_number,
			);
		},
	},
	payment: {
		label: 'Receive a payment',
		happen: (act, practice) => {
			const invoice = practice.data.invoices.where('status', 'overdue')[0] ?? act.addInvoice();
			return toPatient(
				practice,
				act.addPayment({ invoice_id: invoice.id }),
				invoice.invoice_number,
			);
		},
	},
	'abnormal-result': {
		label: 'Receive an abnormal test result',
		happen: (act, practice) => {
			const result = act.addTestResult({ abnormal: true });
			return toPatient(practice, result, result.title);
		},
	},
	'failed-import': { label: 'Import two files, of which one fails', happen: failImport },
};
