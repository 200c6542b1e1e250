import { endpoint, list } from './endpoint';
import * as by from './filters';
import { invoice, payment, payor } from './records/billing';
import { named, opaque, owned } from './records/common';
import { clinician, location, organization, service, tokenDetails } from './records/directory';
import {
	createdMany,
	file,
	importBatch,
	letter,
	note,
	report,
	testResult,
} from './records/documents';
import { tokenReply } from './records/envelopes';
import { form, formResponse } from './records/forms';
import { connection, lead, leadPipeline, listMember, patient } from './records/people';
import { agendaItem, booking, slot } from './records/scheduling';
import { task } from './records/tasks';

const specified = { grade: 'specified' } as const;
const reported = { grade: 'reported' } as const;
const later = { grade: 'reported', mayBeAbsent: true } as const;
const inferred = { grade: 'inferred' } as const;
const ofMembers = { scopeSubject: 'list_members' };

/** Every endpoint of the API. No path or scope stands anywhere else. */
export const API = {
	token: {
		create: endpoint('POST /oauth/token', tokenReply, reported),
		get: endpoint('GET /v1/token', tokenDetails, reported),
		revoke: endpoint('POST /oauth/revoke', opaque, inferred),
	},

	patients: {
		list: list('GET /v1/patients', patient, {
			...reported,
			scope: 'patients.read',
			maxIds: 25,
			filters: {
				'ids[]': by.code('id'),
				first_name: by.sameText('first_name'),
				last_name: by.sameText('last_name'),
				date_of_birth: by.sameText('date_of_birth'),
				email: by.email,
				phone_number: by.phoneNumber,
			},
		}),
		get: endpoint('GET /v1/patients/:patient_id', patient, {
			...specified,
			scope: 'patients.read',
		}),
		create: endpoint('POST /v1/patients', patient, { ...inferred, createsPatient: true }),
		update: endpoint('PATCH /v1/patients/:patient_id', patient, inferred),
	},
	connections: {
		list: list('GET /v1/patients/:patient_id/connections', connection, {
			...specified,
			scope: 'patient_connections.read',
		}),
		get: endpoint('GET /v1/patients/:patient_id/connections/:connection_id', connection, {
			...specified,
			scope: 'patient_connections.read',
		}),
		create: endpoint('POST /v1/patients/:patient_id/connections', connection, {
			...specified,
			scope: 'patient_connections.create',
		}),
		update: endpoint('PATCH /v1/patients/:patient_id/connections/:connection_id', connection, {
			...inferred,
			scopeSubject: 'patient_connections',
		}),
	},
	lists: {
		list: list('GET /v1/lists', named, specified),
		get: endpoint('GET /v1/lists/:list_id', named, specified),
		create: endpoint('POST /v1/lists', named, inferred),
		update: endpoint('PATCH /v1/lists/:list_id', named, inferred),
		delete: endpoint('DELETE /v1/lists/:list_id', opaque, specified),
	},
	listMembers: {
		list: list('GET /v1/lists/:list_id/members', listMember, { ...specified, ...ofMembers }),
		create: endpoint('POST /v1/lists/:list_id/members', listMember, { ...inferred, ...ofMembers }),
		delete: endpoint('DELETE /v1/lists/:list_id/members/:list_member_id', opaque, {
			...specified,
			...ofMembers,
		}),
	},

	bookings: {
		list: list('GET /v1/bookings', booking, {
			...reported,
			scope: 'bookings.read',
			sinceFilter: 'updated_since',
			windowDays: 30,
			windowDaysForPatient: 90,
			owners: ['patient_id', 'clinician_id'],
			filters: {
				status: by.code('status'),
				start_time_from: by.notBefore(({ start_time }) => start_time),
				start_time_to: by.notAfter(({ start_time }) => start_time),
				updated_since: by.notBefore(({ updated_at }) => updated_at ?? undefined),
			},
		}),
		get: endpoint('GET /v1/bookings/:booking_id', booking, { ...reported, scope: 'bookings.read' }),
		create: endpoint('POST /v1/bookings', booking, { ...reported, scope: 'bookings.create' }),
		update: endpoint('PATCH /v1/bookings/:booking_id', booking, inferred),
		cancel: endpoint('POST /v1/bookings/:booking_id/cancellations', booking, {
			...reported,
			scope: 'bookings.cancel',
		}),
	},
	slots: {
		list: list('GET /v1/availability_slots', slot, {
			...reported,
			scope: 'availability_slots.read',
			unpaged: true,
			windowDays: 45,
			owners: ['clinician_id'],
			filters: { ...by.DAYS, service_variant_id: by.related('service_variant') },
		}),
		next: endpoint('GET /v1/next_availability_slot', slot, {
			...reported,
			scope: 'availability_slots.read',
		}),
	},
	agenda: {
		list: list('GET /v1/clinician_agenda', agendaItem, {
			...reported,
			scope: 'clinician_agenda.read',
			unpaged: true,
			windowDays: 45,
			filters: { ...by.DAYS, 'clinician_ids[]': by.agendaClinician },
		}),
	},
	availabilityPeriods: {
		create: endpoint('POST /v1/availability_periods', opaque, inferred),
		update: endpoint('PATCH /v1/availability_periods/:availability_period_id', opaque, inferred),
		delete: endpoint('DELETE /v1/availability_periods/:availability_period_id', opaque, specified),
	},

	forms: {
		list: list('GET /v1/digital_forms', form, specified),
		get: endpoint('GET /v1/digital_forms/:form_id', form, specified),
	},
	formResponses: {
		list: list('GET /v1/digital_form_responses', formResponse, {
			...inferred,
			owners: ['patient_id'],
		}),
		get: endpoint('GET /v1/digital_form_responses/:form_response_id', formResponse, inferred),
		create: endpoint('POST /v1/digital_form_responses', formResponse, inferred),
	},

	letters: {
		list: list('GET /v1/letters', letter, { ...reported, owners: ['patient_id', 'booking_id'] }),
		get: endpoint('GET /v1/letters/:letter_id', letter, specified),
		create: endpoint('POST /v1/letters', letter, inferred),
		createMany: endpoint('POST /v1/letter_batches', createdMany, {
			...inferred,
			scopeSubject: 'letters',
		}),
	},
	testResults: {
		list: list('GET /v1/test_results', testResult, {
			...specified,
			scope: 'test_results.read',
			sinceFilter: 'created_since',
			owners: ['patient_id', 'booking_id'],
			filters: {
				status: by.code('status'),
				created_since: by.notBefore(({ created_at }) => created_at ?? undefined),
			},
		}),
		get: endpoint('GET /v1/test_results/:test_result_id', testResult, {
			...specified,
			scope: 'test_results.read',
		}),
		create: endpoint('POST /v1/test_results', testResult, {
			...specified,
			scope: 'test_results.create',
		}),
		createMany: endpoint('POST /v1/test_result_batches', createdMany, {
			...specified,
			scope: 'test_results.create',
		}),
	},
	notes: {
		list: list('GET /v1/notes', note, { ...reported, owners: ['patient_id', 'booking_id'] }),
		get: endpoint('GET /v1/notes/:note_id', note, specified),
		create: endpoint('POST /v1/notes', note, inferred),
		update: endpoint('PATCH /v1/notes/:note_id', note, inferred),
	},
	transmissions: {
		list: list('GET /v1/transmissions', owned, { ...inferred, owners: ['patient_id'] }),
	},

	leads: {
		list: list('GET /v1/leads', lead, inferred),
		get: endpoint('GET /v1/leads/:lead_id', lead, inferred),
		create: endpoint('POST /v1/leads', lead, inferred),
		update: endpoint('PATCH /v1/leads/:lead_id', lead, inferred),
	},
	leadPipelines: { list: list('GET /v1/lead_pipelines', leadPipeline, specified) },

	invoices: {
		list: list('GET /v1/invoices', invoice, {
			...reported,
			scope: 'invoices.read',
			owners: ['patient_id', 'booking_id'],
		}),
		get: endpoint('GET /v1/invoices/:invoice_id', invoice, { ...later, scope: 'invoices.read' }),
	},
	payments: {
		list: list('GET /v1/payments', payment, {
			...reported,
			scope: 'payments.read',
			sinceFilter: 'paid_at_from',
			owners: ['patient_id'],
			filters: {
				paid_at_from: by.notBefore(({ paid_at }) => paid_at),
				paid_at_to: by.notAfter(({ paid_at }) => paid_at),
			},
		}),
	},
	payors: {
		list: list('GET /v1/patients/:patient_id/payors', payor, inferred),
		get: endpoint('GET /v1/patients/:patient_id/payors/:payor_id', payor, inferred),
		create: endpoint('POST /v1/patients/:patient_id/payors', payor, inferred),
		update: endpoint('PATCH /v1/patients/:patient_id/payors/:payor_id', payor, inferred),
	},
	alternativePayors: {
		list: list('GET /v1/alternative_payors', named, specified),
		get: endpoint('GET /v1/alternative_payors/:alternative_payor_id', named, specified),
	},
	insuranceCompanies: {
		list: list('GET /v1/insurance_companies', named, specified),
		get: endpoint('GET /v1/insurance_companies/:insurance_company_id', named, specified),
	},

	tasks: {
		list: list('GET /v1/human_tasks', task, {
			...later,
			scope: 'human_tasks.read',
			owners: ['patient_id'],
			filters: {
				staff_member_id: by.assignee,
				is_completed: by.completion,
			},
		}),
		create: endpoint('POST /v1/human_tasks', opaque, { ...specified, scope: 'human_tasks.create' }),
	},

	reports: { create: endpoint('POST /v1/reports', report, inferred) },
	files: {
		list: list('GET /v1/expirable_files', file, specified),
		get: endpoint('GET /v1/expirable_files/:file_id', file, specified),
	},
	importBatches: {
		get: endpoint('GET /v1/remote_file_import_batches/:import_batch_id', importBatch, specified),
	},

	clinicians: {
		list: list('GET /v1/clinicians', clinician, { ...specified, scope: 'clinicians.read' }),
		get: endpoint('GET /v1/clinicians/:clinician_id', clinician, {
			...specified,
			scope: 'clinicians.read',
		}),
	},
	staffMembers: {
		list: list('GET /v1/staff_members', named, specified),
		get: endpoint('GET /v1/staff_members/:staff_member_id', named, specified),
	},
	services: {
		list: list('GET /v1/services', service, {
			...reported,
			scope: 'services.read',
			filters: { is_bookable_online: by.flag(({ is_bookable_online }) => is_bookable_online) },
		}),
		get: endpoint('GET /v1/services/:service_id', service, {
			...specified,
			scope: 'services.read',
		}),
	},
	locations: {
		list: list('GET /v1/locations', location, { ...specified, scope: 'locations.read' }),
		get: endpoint('GET /v1/locations/:location_id', location, {
			...specified,
			scope: 'locations.read',
		}),
	},
	organizations: {
		own: endpoint('GET /v1/organization', organization, {
			...specified,
			scope: 'organization.read',
		}),
		list: list('GET /v1/organizations', organization, {
			...specified,
			scope: 'organization.search',
			filters: {
				name: by.search('name'),
				postcode: by.search('postcode'),
				organization_type: by.code('organization_type'),
			},
		}),
	},
};
