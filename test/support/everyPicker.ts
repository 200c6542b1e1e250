import { SEED } from '../../sandbox/clinic';
import { byId, step } from './steps';

const forSian = { patientId: byId(SEED.patients.sian) };

/** For each picker: the node as it stands, the text typed, and an id that it must then offer. */
export const PICKER_CASES: Array<
	[picker: string, node: ReturnType<typeof step>, text: string, id: string]
> = [
	['searchPatients', step('patient.get'), 'Siân', SEED.patients.sian],
	['searchClinicians', step('clinician.get'), 'okaf', SEED.clinicians.okafor],
	['searchServices', step('service.get'), 'physio', SEED.services.physiotherapy],
	[
		'searchServiceVariants',
		step('booking.create', { serviceId: byId(SEED.services.consultation) }),
		'video',
		SEED.variants.videoConsultation,
	],
	['searchLocations', step('location.get'), 'richmond', SEED.locations.richmond],
	['searchStaffMembers', step('staffMember.get'), '', SEED.staffMembers.nurse],
	['searchForms', step('form.get'), '', SEED.forms.intake],
	['searchLists', step('list.get'), 'waiting', SEED.lists.waiting],
	[
		'searchListMembers',
		step('listMember.remove', { listId: byId(SEED.lists.waiting) }),
		'yusuf',
		SEED.listMembers.yusuf,
	],
	['searchLeads', step('lead.get'), '', SEED.leads.referral],
	['searchLeadStages', step('lead.update'), 'contacted', SEED.stages.contacted],
	['searchPayors', step('payor.get', forSian), '', SEED.payors.sianInsurer],
	[
		'searchPayors',
		step('booking.update', { bookingId: byId(SEED.bookings.past) }),
		'',
		SEED.payors.sianInsurer,
	],
	[
		'searchInsuranceCompanies',
		step('insuranceCompany.get'),
		'albion',
		SEED.insuranceCompanies.albion,
	],
	[
		'searchAlternativePayors',
		step('alternativePayor.get'),
		'embassy',
		SEED.alternativePayors.embassy,
	],
	[
		'searchGpPractices',
		step('connection.create', forSian),
		'river',
		SEED.organizations.riversideGp,
	],
	['searchConnections', step('connection.get', forSian), 'river', SEED.connections.sianGp],
	['searchBookings', step('booking.get'), '', SEED.bookings.coming],
	['searchFormResponses', step('formResponse.get'), 'Siân', SEED.formResponses.completed],
	[
		'searchConnectionClinicians',
		step('connection.update', { ...forSian, connectionId: byId(SEED.connections.sian) }),
		'okaf',
		SEED.clinicians.okafor,
	],
	['searchLetters', step('letter.get'), '', SEED.letters.clinic],
	['searchNotes', step('note.get'), '', SEED.notes.api],
	['searchTestResults', step('testResult.get'), '', SEED.testResults.normal],
	['searchFiles', step('file.get'), 'bookings', SEED.files.bookings],
];
