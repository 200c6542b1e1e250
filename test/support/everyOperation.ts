import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import { SEED } from '../../sandbox/clinic';
import { byId, step } from './steps';

/** The first output of each earlier case, under its operation's name. */
type Earlier = Record<string, IDataObject>;
type Case = [
	name: string,
	parameters: IDataObject | ((earlier: Earlier) => IDataObject),
	expected: IDataObject,
	input?: IDataObject,
];

const london = DateTime.now().setZone('Europe/London');
const inDays = (days: number, time = '') =>
	`${london.plus({ days }).toFormat('dd/MM/yyyy')} ${time}`.trim();

const patientId = byId(SEED.patients.sian);
const clinicianId = byId(SEED.clinicians.okafor);
const serviceId = byId(SEED.services.consultation);
const serviceVariantId = byId(SEED.variants.consultation);
const locationId = byId(SEED.locations.marylebone);
const bookingId = byId(SEED.bookings.past);
const payorId = byId(SEED.payors.sianInsurer);
const listId = byId(SEED.lists.fluClinic);
const fortnight = { startDate: inDays(1), endDate: inDays(14) };
const made = (earlier: Earlier, name: string) => byId(earlier[name].id);

const name = { title: 'Ms', firstName: 'Ada', lastName: 'Quill' };
const address = {
	addressLine1: '1 Mill Lane',
	addressLine2: 'Flat 2',
	city: 'Leeds',
	county: 'West Yorkshire',
	postcode: 'LS1 1AA',
	countryCode: 'UK',
};
const person = {
	...name,
	...address,
	dateOfBirth: '3 April 1985',
	sex: 'female',
	email: 'ada.quill@example.com',
	isOptedOutOfSms: true,
	mobile: '07700 900555',
	mobileCountryDialCode: 'GB',
	phone: '020 7946 0555',
	phoneCountryDialCode: 'GB',
};
const lead = {
	...person,
	clinicianId,
	serviceId,
	leadType: 'inquiry',
	referralSource: 'website',
	isSignedUpToNewsletters: true,
	internalNotes: 'Call after 5',
	presentingProblem: 'Knee pain',
	referralNotes: 'None',
	gdprConsentGrantedAt: inDays(-2),
	gdprConsentWithdrawnAt: inDays(-1),
	organizationPrivacyPolicyConsentGrantedAt: inDays(-2),
};
const policy = {
	...name,
	...address,
	payorType: 'insurance_company',
	insuranceCompanyId: byId(SEED.insuranceCompanies.albion),
	notes: 'Excess of £100',
	insurancePolicyNumber: 'P-1',
	insuranceAuthorizationCode: 'A-1',
	insurancePolicyStartDate: inDays(-30),
	insurancePolicyEndDate: inDays(300),
};
const visit = {
	clinicianId,
	locationId,
	status: 'confirmed',
	isRemote: false,
	informationForPatient: 'Bring your list',
	informationForStaffMembers: 'Hard of hearing',
};
const period = {
	clinicianId,
	availabilityType: 'availability',
	isActive: true,
	notes: 'Evening clinic',
	serviceVariantIds: SEED.variants.consultation,
};
const sharing = {
	automaticallyCreateResourcePermissionForPatient: true,
	notifyPatientOfResourcePermission: true,
};
const document = {
	bookingId,
	clinicianId,
	description: 'From the laboratory',
	status: 'reviewed',
	filename: 'report.pdf',
};
const fromUrl = { patientId, fileSource: 'url', fileUrl: 'https://files.example.com/report.pdf' };
const letter = { ...fromUrl, ...sharing, additionalFields: { ...document, title: 'Discharge' } };
const resultItem = {
	observationName: 'CRP',
	observationCode: 'CRP',
	observationValue: '<0.5',
	observationValuePrecision: '<',
	observationValueUnits: 'mg/L',
	observationText: 'Low',
	referenceRangeLowerBound: '0',
	referenceRangeUpperBound: '5',
	isAbnormal: 'no',
	observedAt: inDays(-1, '08:30'),
	status: 'final',
	notes: 'Fasting',
};
const result = {
	...fromUrl,
	...sharing,
	title: 'Bloods',
	additionalFields: { ...document, testResultItems: { item: [resultItem] } },
};
const note = { bookingId, clinicianId, title: 'Call', content: 'Feels better' };
const noWait = { options: { waitUntilFinished: false } };
const ivy = { Name: 'Ivy Marsh', DOB: '25/12/1970' };
const kind = (object: string) => ({ object });

const CASES: Case[] = [
	['token.get', {}, { scopes: expect.arrayContaining(['patients.read']) }],
	['setup.check', {}, { check: expect.any(String), result: 'unknown' }],
	['token.revoke', {}, { revoked: true }],
	['organization.get', {}, { id: SEED.organizations.practice }],
	[
		'organization.search',
		{ filters: { name: 'river', organizationType: 'gp_practice' } },
		{ id: SEED.organizations.riversideGp },
	],
	['clinician.get', { clinicianId }, { id: clinicianId.value }],
	['clinician.getAll', {}, kind('clinician')],
	[
		'staffMember.get',
		{ staffMemberId: byId(SEED.staffMembers.nurse) },
		{ id: SEED.staffMembers.nurse },
	],
	['staffMember.getAll', {}, kind('staff_member')],
	['service.get', { serviceId }, { id: serviceId.value }],
	['service.getAll', { filters: { isBookableOnline: true } }, { is_bookable_online: true }],
	['location.get', { locationId }, { id: locationId.value }],
	['location.getAll', {}, kind('location')],

	[
		'patient.create',
		{ additionalFields: { ...person, nhsNumber: '999 000 0468' } },
		{ was_created: true, date_of_birth: '1985-04-03', phone_number: '+447700900555' },
	],
	['patient.create', { additionalFields: person }, { was_created: false, last_name: 'Quill' }],
	[
		'patient.getAll',
		{
			filters: {
				firstName: 'ada',
				lastName: 'QUILL',
				email: person.email,
				dateOfBirth: '03/04/1985',
				phoneNumber: person.mobile,
			},
		},
		{ last_name: 'Quill' },
	],
	[
		'patient.update',
		(earlier) => ({
			patientId: made(earlier, 'patient.create'),
			updateFields: { ...person, postcode: 'LS2 2BB', fieldsToClear: ['nhs_number'] },
		}),
		{ postcode: 'LS2 2BB', nhs_number: null },
	],
	['patient.find', { fullName: 'PRITCHARD, Sian' }, { match: 'found', id: patientId.value }],
	['patient.import', {}, { outcome: 'created' }, ivy],
	['patient.select', { birthdayOn: '25/12/2027' }, { last_name: 'Marsh', last_visit_at: null }],
	[
		'patient.create',
		{ additionalFields: { ...person, lastName: 'Quil' }, options: { allowSimilar: true } },
		{ was_created: true },
	],
	['patient.findDuplicates', {}, { verdict: 'doubtful' }],
	['patient.export', { patientId }, { patient_id: patientId.value, is_complete: true }],
	[
		'booking.import',
		{},
		{ outcome: 'created' },
		{ ...ivy, Start: inDays(200, '11:00'), Service: 'GP follow-up' },
	],
	[
		'testResult.import',
		{},
		{ outcome: 'created' },
		{ ...ivy, Date: inDays(-1), Test: 'CRP', Result: '<0.5' },
	],
	['patient.get', { patientId }, { first_name: 'Siân' }],
	[
		'connection.create',
		{
			patientId,
			organizationId: byId(SEED.organizations.parkGp),
			additionalFields: { gpStatus: 'has_gp', isActive: true, payorId },
		},
		{ organization_id: SEED.organizations.parkGp, patient_id: patientId.value },
	],
	[
		'connection.get',
		{ patientId, connectionId: byId(SEED.connections.sianGp) },
		{ organization_type: 'gp_practice' },
	],
	['connection.getAll', { patientId }, { patient_id: patientId.value }],
	[
		'connection.update',
		{
			patientId,
			connectionId: byId(SEED.connections.sian),
			updateFields: { clinicianId, gpStatus: 'no_gp_required' },
		},
		{ gp_status: 'no_gp_required', clinician_id: clinicianId.value },
	],
	['list.create', { additionalFields: { name: 'Diabetes review' } }, { name: 'Diabetes review' }],
	[
		'list.update',
		(earlier) => ({ listId: made(earlier, 'list.create'), updateFields: { name: 'Reviews' } }),
		{ name: 'Reviews' },
	],
	['list.delete', (earlier) => ({ listId: made(earlier, 'list.create') }), { deleted: true }],
	['list.get', { listId }, { id: listId.value }],
	['list.getAll', {}, kind('list')],
	['listMember.add', { listId, patientId }, { patient_id: patientId.value }],
	['listMember.getAll', { listId }, { patient_id: expect.any(String) }],
	[
		'listMember.remove',
		(earlier) => ({ listId, listMemberId: made(earlier, 'listMember.add') }),
		{ deleted: true },
	],
	['listMember.removePatient', { listId, patientId }, { deleted: false }],
	[
		'listMember.set',
		{ listId, patientId, options: { allowLargeRemoval: true } },
		{ patient_id: patientId.value, outcome: 'added' },
	],

	['slot.find', { serviceId, limit: 3 }, { service_name: 'Consultation' }],
	['slot.getAll', { clinicianId, serviceVariantId, ...fortnight }, kind('availability_slot')],
	[
		'slot.getNext',
		{ clinicianId, serviceVariantId, filters: { fromDate: inDays(3) } },
		kind('availability_slot'),
	],
	[
		'agenda.getAll',
		{ clinicianId, ...fortnight },
		{ clinician_id: clinicianId.value, start_time_london: expect.any(String) },
	],
	[
		'booking.create',
		{ patientId, serviceVariantId, timing: 'nextFreeSlot', fromDate: inDays(20) },
		{ clinician_id: clinicianId.value, start_time: expect.any(String) },
	],
	[
		'booking.create',
		{ patientId, serviceVariantId, timing: 'recall', recallDueDate: inDays(180) },
		{ status: 'awaiting_recall', start_time: null },
	],
	[
		'booking.create',
		{
			patientId,
			serviceId,
			serviceVariantId,
			startTime: inDays(60, '7pm'),
			notifyPatient: true,
			additionalFields: { ...visit, endTime: inDays(60, '7:45pm') },
		},
		{ start_time_london: expect.stringContaining('19:00'), patient_id: patientId.value },
	],
	[
		'booking.update',
		(earlier) => ({
			bookingId: made(earlier, 'booking.create'),
			updateFields: {
				startTime: inDays(61, '8pm'),
				endTime: inDays(61, '8:30pm'),
				payorId,
				serviceVariantId: byId(SEED.variants.videoConsultation),
				isRemote: true,
				remoteMethod: 'native_video',
			},
		}),
		{ start_time_london: expect.stringContaining('20:00') },
	],
	[
		'booking.cancel',
		(earlier) => ({
			bookingId: made(earlier, 'booking.create'),
			additionalFields: { cancellationReason: 'too_unwell', cancellationInformation: 'Phoned in' },
		}),
		{ status: 'canceled', cancellation_reason: 'too_unwell' },
	],
	[
		'booking.createSeries',
		{ patientId, serviceVariantId, startTime: inDays(100, '7pm'), count: 2, everyDays: 14 },
		{ start_time_london: expect.stringContaining('19:00'), visit_number: 1, was_created: true },
	],
	[
		'booking.clearDiary',
		{ clinicianId, from: inDays(100), to: inDays(100) },
		{ outcome: 'moved', previous_start_time_london: expect.stringContaining('19:00') },
	],
	['booking.find', { patientId }, { match: 'found', patient_id: patientId.value }],
	['booking.get', { bookingId }, { id: bookingId.value }],
	[
		'booking.getAll',
		{
			startTimeFrom: inDays(55),
			startTimeTo: inDays(65),
			filters: { patientId, clinicianId, status: 'canceled', updatedSince: inDays(-1) },
		},
		{ cancellation_reason: 'too_unwell' },
	],
	[
		'availabilityPeriod.create',
		{
			additionalFields: {
				...period,
				startTime: inDays(70, '6pm'),
				endTime: inDays(70, '8pm'),
				isRecurring: false,
			},
		},
		{ is_recurring: false },
	],
	[
		'availabilityPeriod.update',
		(earlier) => ({
			availabilityPeriodId: made(earlier, 'availabilityPeriod.create'),
			updateFields: {
				recurringDatesToSkip: inDays(77),
				recurrence: {
					rule: {
						recurringStrategy: 'advanced',
						recurringNthDayInMonth: 2,
						recurringStartDate: inDays(70),
						recurringEndDate: inDays(200),
						recurringStartTime: '6pm',
						recurringEndTime: '8pm',
					},
				},
			},
		}),
		{ is_recurring: true, recurring_start_time: '18:00:00', recurring_nth_day_in_month: 2 },
	],
	[
		'availabilityPeriod.delete',
		(earlier) => ({ availabilityPeriodId: made(earlier, 'availabilityPeriod.create') }),
		{ deleted: true },
	],

	['form.get', { formId: byId(SEED.forms.intake) }, { id: SEED.forms.intake }],
	['form.getAll', {}, kind('digital_form')],
	[
		'formResponse.create',
		{
			patientId,
			digitalFormId: byId(SEED.forms.intake),
			additionalFields: { bookingId, dueAt: inDays(7) },
		},
		{ status: 'awaiting_completion', digital_form_id: SEED.forms.intake },
	],
	[
		'formResponse.get',
		{ formResponseId: byId(SEED.formResponses.scored) },
		{ total_score: expect.any(Number) },
	],
	[
		'formResponse.getAll',
		{ patientId, filters: { digitalFormId: byId(SEED.forms.scored) } },
		{ patient_id: patientId.value, digital_form_id: SEED.forms.scored },
	],

	['letter.create', letter, { object: 'letter', title: 'Discharge' }],
	['letter.createMany', letter, { object: 'letter', filename: 'report.pdf' }],
	['letter.get', { letterId: byId(SEED.letters.clinic) }, { id: SEED.letters.clinic }],
	['letter.getAll', { filters: { patientId, bookingId } }, kind('letter')],
	['letter.download', { letterId: byId(SEED.letters.clinic) }, { id: SEED.letters.clinic }],
	[
		'testResult.create',
		result,
		{ title: 'Bloods', has_abnormal_item: false, patient_id: patientId.value },
	],
	[
		'testResult.createMany',
		{ ...result, ...noWait },
		{ remote_file_import_batch_id: expect.any(String) },
	],
	[
		'testResult.get',
		{ testResultId: byId(SEED.testResults.abnormal) },
		{ has_abnormal_item: true },
	],
	[
		'testResult.getAll',
		{ filters: { patientId, bookingId, status: 'reviewed', createdSince: inDays(-1) } },
		{ title: 'Bloods' },
	],
	[
		'testResult.download',
		{ testResultId: byId(SEED.testResults.normal) },
		{ id: SEED.testResults.normal },
	],
	['note.create', { patientId, additionalFields: note }, { content: 'Feels better' }],
	[
		'note.update',
		(earlier) => ({
			noteId: made(earlier, 'note.create'),
			updateFields: { ...note, title: 'Second call' },
		}),
		{ title: 'Second call' },
	],
	['note.get', { noteId: byId(SEED.notes.staff) }, { id: SEED.notes.staff }],
	['note.getAll', { filters: { patientId, bookingId } }, kind('note')],
	['transmission.getAll', { filters: { patientId } }, kind('transmission')],

	[
		'lead.create',
		{
			additionalFields: {
				...lead,
				attachments: {
					attachment: [{ fileSource: 'url', fileUrl: fromUrl.fileUrl, filename: 'referral.pdf' }],
				},
			},
		},
		{ presenting_problem: 'Knee pain', remote_file_import_batch_id: expect.any(String) },
	],
	[
		'lead.update',
		(earlier) => ({
			leadId: made(earlier, 'lead.create'),
			updateFields: { ...lead, stageId: byId(SEED.stages.contacted) },
		}),
		{ stage_id: SEED.stages.contacted },
	],
	['lead.find', { email: lead.email }, { match: 'found', last_name: 'Quill' }],
	['lead.get', { leadId: byId(SEED.leads.website) }, { id: SEED.leads.website }],
	[
		'lead.getAll',
		{
			filters: { email: lead.email, phoneNumber: lead.phone, stageId: byId(SEED.stages.contacted) },
		},
		{ last_name: 'Quill', stage_name: expect.any(String) },
	],
	['pipeline.getAll', {}, kind('lead_pipeline')],

	[
		'invoice.getAll',
		{ filters: { patientId, bookingId } },
		{ patient_id: patientId.value, total_major: expect.any(Number) },
	],
	[
		'invoice.get',
		(earlier) => ({ invoiceId: made(earlier, 'invoice.getAll') }),
		{ patient_id: patientId.value, total_major: expect.any(Number) },
	],
	[
		'payment.getAll',
		{ filters: { patientId, paidAtFrom: inDays(-90), paidAtTo: inDays(0) } },
		{ id: SEED.payments.card, amount_major: expect.any(Number) },
	],
	['payor.create', { patientId, additionalFields: policy }, { insurance_policy_number: 'P-1' }],
	[
		'payor.update',
		(earlier) => ({
			patientId,
			payorId: made(earlier, 'payor.create'),
			updateFields: {
				alternativePayorId: byId(SEED.alternativePayors.embassy),
				fieldsToClear: ['notes'],
			},
		}),
		{ notes: null },
	],
	['payor.get', { patientId, payorId }, { id: payorId.value }],
	['payor.getAll', { patientId }, kind('payor')],
	[
		'alternativePayor.get',
		{ alternativePayorId: byId(SEED.alternativePayors.embassy) },
		{ id: SEED.alternativePayors.embassy },
	],
	['alternativePayor.getAll', {}, kind('alternative_payor')],
	[
		'insuranceCompany.get',
		{ insuranceCompanyId: policy.insuranceCompanyId },
		{ id: SEED.insuranceCompanies.albion },
	],
	['insuranceCompany.getAll', {}, kind('insurance_company')],

	[
		'task.create',
		{
			content: 'Call Siân',
			dueDate: inDays(1),
			additionalFields: {
				patientId,
				isUrgent: true,
				isRemindable: true,
				assignees: { assignee: [{ assigneeId: byId(SEED.staffMembers.nurse) }] },
			},
		},
		{
			is_urgent: true,
			assignees: [{ assignee_type: 'staff_member', assignee_id: SEED.staffMembers.nurse }],
		},
	],
	[
		'task.getAll',
		{ filters: { patientId, staffMemberId: byId(SEED.staffMembers.nurse), isCompleted: false } },
		{ content: 'Call Siân' },
	],

	[
		'report.create',
		{ additionalFields: { reportType: 'bookings', ...fortnight } },
		{ title: 'bookings', status: 'succeeded' },
	],
	['report.figures', { from: inDays(-30), to: inDays(0) }, { clinician_id: null, currency: 'GBP' }],
	['file.get', { fileId: byId(SEED.files.bookings) }, { id: SEED.files.bookings }],
	['file.getAll', {}, kind('expirable_file')],
	['file.download', { fileId: byId(SEED.files.bookings) }, { id: SEED.files.bookings }],
	[
		'importBatch.get',
		{ importBatchId: byId(SEED.importBatches.finished) },
		{ id: SEED.importBatches.finished },
	],
	[
		'importBatch.wait',
		(earlier) => ({
			importBatchId: byId(earlier['testResult.createMany'].remote_file_import_batch_id),
		}),
		{ object: 'test_result', title: 'Bloods' },
	],
];

export const OPERATIONS_EXERCISED = [...new Set(CASES.map(([operation]) => operation))];

type Run = (
	what: ReturnType<typeof step>,
	rows: IDataObject[],
) => Promise<Array<{ json: IDataObject; binary?: object }>>;

/**
 * Declares a test for each case. They run in order against one clinic, and fill in the result.
 * `beforehand` sees each step while the clinic is as the step will find it.
 */
export function itRunsEveryOperation(
	run: Run,
	beforehand?: (...given: Parameters<Run>) => Promise<void>,
) {
	const outputs: Earlier = {};
	it.each(CASES)('%s', async (...[operation, parameters, expected, input = {}]: Case) => {
		const what = step(
			operation,
			typeof parameters === 'function' ? parameters(outputs) : parameters,
		);
		await beforehand?.(what, [input]);
		const [first] = await run(what, [input]);
		outputs[operation] = first?.json;

		expect(first?.json).toMatchObject(expected);
		expect(Object.keys(first.binary ?? {})).toEqual(
			/download|export|report/.test(operation) ? ['data'] : [],
		);
	});
	return outputs;
}
