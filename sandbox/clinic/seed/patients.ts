import type { Act } from '../act';
import { createConnection, createPatient, createPayor } from '../practice/people';
import type { Practice } from '../practice/practice';
import { startReport } from '../practice/reports';
import { addDays, londonTime, stamp, weekdayOf } from '../time';
import { london } from './directory';
import type { SeedIds } from './ids';

interface Seeding {
	practice: Practice;
	act: Act;
	ids: SeedIds;
	today: string;
	daysAgo: (days: number) => string;
}

const PATIENTS = [
	['sian', 'Ms', 'Siân', 'Pritchard', '1984-06-12', 'female'],
	['johnSmith', 'Mr', 'John', 'Smith', '1958-11-02', 'male'],
	['johnSmithJunior', 'Mr', 'John', 'Smith', '1991-02-17', 'male'],
	['amara', 'Mrs', 'Amara', 'Nwosu', '1976-09-30', 'female'],
	['priya', 'Dr', 'Priya', 'Raman', '1988-01-23', 'female'],
	['tomasz', 'Mr', 'Tomasz', 'Wójcik', '1969-07-08', 'male'],
	['margaret', 'Mrs', 'Margaret', "O'Connell", '1943-03-19', 'female'],
	['yusuf', 'Mr', 'Yusuf', 'Demir', '1995-12-05', 'male'],
	['chloe', 'Miss', 'Chloe', 'Baxter-Hale', '2001-05-27', 'female'],
	['wei', null, 'Wei', 'Zhang', '1980-10-14', 'other'],
	['oliver', 'Mr', 'Oliver', 'Thackeray', '1972-08-21', 'male'],
	['fatima', 'Ms', 'Fatima', 'Haddad', '1990-04-09', 'female'],
] as const;

const NHS_NUMBERS = ['9990000026', '9990000034', '9990000042'];

function seedPeople({ practice, act, ids, daysAgo }: Seeding): void {
	PATIENTS.forEach(([key, title, first_name, last_name, date_of_birth, sex], position) => {
		const fields = {
			...{ id: ids.patients[key], title, first_name, last_name, date_of_birth, sex },
			...london(`${position + 1} Orchard Row`, 'NW3 9ZZ'),
			email: `${key.toLowerCase()}@example.com`,
			mobile: `07700900${201 + position}`,
			mobile_country_dial_code: 'GB',
			nhs_number: NHS_NUMBERS[position],
			is_opted_out_of_sms: key === 'margaret',
			created_at: daysAgo(380 - position * 20),
		};
		const registration = key === 'sian' ? { id: ids.connections.sian, gp_status: 'has_gp' } : {};
		createPatient(practice, fields, registration);
	});

	const created_at = daysAgo(100);
	const gp = { organization_id: ids.organizations.riversideGp, created_at };
	const { sianGp, lockedGp } = ids.connections;
	createConnection(practice, { ...gp, id: sianGp, patient_id: ids.patients.sian });
	createConnection(practice, {
		...gp,
		id: lockedGp,
		patient_id: ids.patients.amara,
		is_locked: true,
	});
	createPayor(practice, {
		id: ids.payors.sianInsurer,
		patient_id: ids.patients.sian,
		payor_type: 'insurance_company',
		insurance_company_id: ids.insuranceCompanies.albion,
		insurance_policy_number: 'ALB-000123',
		created_at,
	});
	for (const key of ['yusuf', 'chloe', 'wei'] as const) {
		const member = { list_id: ids.lists.waiting, patient_id: ids.patients[key] };
		act.insert('listMembers', { id: ids.listMembers[key], ...member, created_at });
	}

	for (const [key, first_name, last_name, lead_type, stage, referral_source] of [
		['website', 'Hannah', 'Voss', 'inquiry', 'new', 'website'],
		['contacted', 'Marcus', 'Bell', 'inquiry', 'contacted', 'search_engine'],
		['referral', 'Imogen', 'Clarke', 'referral', 'referred', 'gp_practice'],
	] as const) {
		act.addLead({
			...{ id: ids.leads[key], first_name, last_name, lead_type, referral_source },
			email: `${first_name.toLowerCase()}@example.com`,
			stage_id: ids.stages[stage],
			created_at: daysAgo(6),
		});
	}
}

function seedBookings({ act, ids, today, daysAgo }: Seeding): void {
	/** The nearest of the weekdays at least that many days away, in the past if negative. */
	const workingDay = (days: number, weekdays: readonly number[]): string => {
		const date = addDays(today, days);
		return weekdays.includes(weekdayOf(date)) ? date : workingDay(days + Math.sign(days), weekdays);
	};
	const ANY = [1, 2, 3, 4, 5];
	for (const [key, patient, variant, days, weekdays, time, status] of [
		['past', 'sian', 'consultation', -14, ANY, '10:30', 'arrived'],
		['missed', 'oliver', 'followUp', -4, ANY, '15:15', 'did_not_attend'],
		['next', 'sian', 'followUp', 1, ANY, '11:30', 'confirmed'],
		['coming', 'johnSmith', 'skinConsultation', 3, [2, 4], '14:30', 'confirmed'],
		['remote', 'priya', 'videoConsultation', 5, ANY, '16:30', 'unconfirmed'],
		['physiotherapy', 'margaret', 'physiotherapy', 8, [1, 3, 5], '09:45', 'confirmed'],
		['canceled', 'tomasz', 'consultation', 10, ANY, '12:30', 'confirmed'],
		['farOff', 'amara', 'consultation', 200, ANY, '13:30', 'confirmed'],
	] as const) {
		act.addBooking({
			id: ids.bookings[key],
			patient_id: ids.patients[patient],
			service_variant_id: ids.variants[variant],
			start_time: stamp(londonTime(workingDay(days, weekdays), time)),
			status,
			created_at: daysAgo(20),
			...(key === 'remote' && { is_remote: true, remote_method: 'native_video' }),
		});
	}
	const cancellation = { reason: 'scheduling_conflict', source: 'patient' };
	act.cancelBooking(ids.bookings.canceled, { ...cancellation, canceled_at: daysAgo(2) });

	for (const [key, patient, days, status] of [
		['recall', 'fatima', 60, 'awaiting_recall'],
		['overdueRecall', 'johnSmithJunior', -10, 'overdue_for_recall'],
	] as const) {
		const recall = { id: ids.bookings[key], patient_id: ids.patients[patient], status };
		act.addRecall({ ...recall, recall_due_date: addDays(today, days), created_at: daysAgo(120) });
	}
}

function seedForms({ act, ids, daysAgo }: Seeding): void {
	for (const [key, patient, form, status, dueInDays] of [
		['awaiting', 'johnSmith', 'intake', 'awaiting_completion', 3],
		['partial', 'priya', 'intake', 'partially_completed', 5],
		['overdue', 'margaret', 'intake', 'overdue', -3],
		['completed', 'sian', 'intake', 'completed', -14],
		['scored', 'sian', 'scored', 'completed', -14],
	] as const) {
		act.sendForm({
			id: ids.formResponses[key],
			patient_id: ids.patients[patient],
			digital_form_id: ids.forms[form],
			status,
			due_at: daysAgo(-dueInDays),
			created_at: daysAgo(19),
			updated_at: daysAgo(19),
		});
	}
	act.completeForm(ids.formResponses.completed, { completed_at: daysAgo(18) });
	act.completeForm(ids.formResponses.scored, {
		completed_at: daysAgo(17),
		answers: { 'Low mood': 'Some days', 'Poor sleep': 'Most days', Pain: 'Some days' },
	});
}

function seedBilling({ act, ids, daysAgo }: Seeding): void {
	const { paid, unpaid, overdue } = ids.invoices;
	act.addInvoice({ id: paid, booking_ids: [ids.bookings.past], created_at: daysAgo(13) });
	act.addPayment({ id: ids.payments.card, invoice_id: paid, created_at: daysAgo(3) });
	const missed = { title: 'Missed appointment', total: 4500, booking_ids: [ids.bookings.missed] };
	act.addInvoice({ id: unpaid, ...missed, created_at: daysAgo(3) });
	const late = { patient_id: ids.patients.tomasz, status: 'overdue', total: 25_000 };
	act.addInvoice({ id: overdue, ...late, created_at: daysAgo(50) });
}

function seedRecords({ practice, act, ids, today, daysAgo }: Seeding): void {
	const created_at = daysAgo(12);
	const visit = {
		patient_id: ids.patients.sian,
		booking_id: ids.bookings.past,
		clinician_id: ids.clinicians.okafor,
		created_at,
	};
	act.addLetter({ ...visit, id: ids.letters.clinic, status: 'complete' });
	for (const [key, title, content, creation_source] of [
		['staff', 'Consultation', '<p>Knee pain for six weeks. Bloods requested.</p>', 'app'],
		['api', 'Phone call', '<p>Prefers morning appointments.</p>', 'api'],
	] as const) {
		act.insert('notes', { ...visit, id: ids.notes[key], title, content, creation_source });
	}

	const { normal, abnormal } = ids.testResults;
	const batch = act.addImportBatch({
		id: ids.importBatches.finished,
		items: [{ status: 'succeeded', created_resource_id: normal }, 'failed'],
		created_at,
	});
	const file = { filename: 'blood-count.pdf', remote_file_import_batch_id: batch.id };
	act.addTestResult({ ...visit, ...file, id: normal, status: 'reviewed' });
	act.addTestResult({
		id: abnormal,
		patient_id: ids.patients.margaret,
		abnormal: true,
		filename: 'blood-count.pdf',
		created_at: daysAgo(2),
	});

	act.insert('transmissions', {
		patient_id: ids.patients.sian,
		transmission_type: 'email',
		subject: 'Your clinic letter',
		status: 'delivered',
		created_at,
	});
	const report = { report_type: 'bookings', end_date: today };
	startReport(practice, report, { id: ids.files.bookings, created_at: daysAgo(1) }, 0);
	practice.catchUp();
}

/** The patients and leads, and what has happened to them up to today. */
export function seedPatients(practice: Practice, act: Act, today: string): void {
	const daysAgo = (days: number): string => `${addDays(today, -days)}T10:00:00Z`;
	for (const seed of [seedPeople, seedBookings, seedForms, seedBilling, seedRecords]) {
		seed({ practice, act, ids: practice.ids, today, daysAgo });
	}
}
