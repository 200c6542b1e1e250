import type { IDataObject, INodeListSearchItems } from 'n8n-workflow';

import { Failure } from '../../api/failure';
import { recordOf, recordsOf, stringOf } from '../../api/json';
import { ownerIds } from '../../api/ownership';
import type { ListRequest } from '../../api/pages';
import { BOOKING_WINDOW_DAYS, DAY_MS, timestamp } from '../../api/windows';
import { londonTime } from '../../values/dates';
import { majorUnits } from '../../values/numbers';
import { nameOf } from '../contact';
import { personEntry, searchPatients } from './patients';
import type { Picker, PickerSource, Search } from './search';
import { entry, picker } from './search';

function listOf(path: string, scope?: string, entries?: PickerSource['entries']): Picker {
	return picker({ lists: () => [{ path, scope }], entries, isAlphabetical: true });
}

async function chosenPatient(search: Search): Promise<string> {
	let id = search.chosen('patientId', 'filters.patientId');
	const booking = search.chosen('bookingId');
	if (!id && booking) {
		const { body } = await search.api.send({
			path: `/v1/bookings/${booking}`,
			scope: 'bookings.read',
		});
		[id] = ownerIds(body, 'patient');
	}
	if (id) return encodeURIComponent(id);
	throw new Failure(
		'Choose the patient first',
		'This list belongs to one patient. If the patient comes from an expression, switch to By ID.',
	);
}

function patientsOwn(resource: string, entries: PickerSource['entries'], scope?: string): Picker {
	return picker({
		lists: async (search) => [
			{ path: `/v1/patients/${await chosenPatient(search)}/${resource}`, scope },
		],
		entries,
	});
}

/** Records that are named by their title and their date. */
function datedListOf(path: string, scope?: string): Picker {
	return picker({
		lists: () => [{ path, scope }],
		entries: (record) => [entry(record, nameOf(record), londonTime(record.created_at))],
	});
}

function price({ net_price, currency }: IDataObject): string | undefined {
	const amount = majorUnits(net_price)?.toFixed(2);
	return amount && `${amount} ${stringOf(currency)?.toUpperCase() ?? ''}`.trim();
}

/** One service's variants often differ only in who offers them, and where. */
function variantEntries(service: IDataObject, search: Search): INodeListSearchItems[] {
	const wanted = search.chosen('serviceId', 'updateFields.serviceId');
	if (wanted && wanted !== service.id) return [];
	return recordsOf(service.service_variants).map((variant) => {
		const [who, where] = [variant.clinician_id, variant.location_id].map((id) =>
			search.names.get(id),
		);
		return entry(variant, service.name, who, variant.description, where, price(variant));
	});
}

function comingBookings(search: Search): ListRequest[] {
	// From midnight, so that the window is still the same when the editor asks for the next page.
	const today = Math.floor(Date.now() / DAY_MS) * DAY_MS;
	const query = {
		start_time_from: timestamp(today),
		start_time_to: timestamp(today + BOOKING_WINDOW_DAYS * DAY_MS),
		patient_id: search.chosen('patientId', 'filters.patientId'),
	};
	return [{ path: '/v1/bookings', scope: 'bookings.read', query }];
}

function gpPractices({ text }: Search): ListRequest[] {
	if (text.length < 2) {
		throw new Failure('Type at least 2 characters', "Search by the practice's name or postcode.");
	}
	const looksLikePostcode = /^[a-z]{1,2}\d/i.test(text);
	return (looksLikePostcode ? ['postcode', 'name'] : ['name']).map((field) => ({
		path: '/v1/organizations',
		scope: 'organization.search',
		query: { [field]: text, organization_type: 'gp_practice' },
	}));
}

export const pickers = {
	searchPatients,
	searchAlternativePayors: listOf('/v1/alternative_payors'),
	searchClinicians: listOf('/v1/clinicians', 'clinicians.read', (clinician) => [
		entry(clinician, nameOf(clinician), clinician.medical_specialty),
	]),
	searchFiles: datedListOf('/v1/expirable_files'),
	searchForms: listOf('/v1/digital_forms'),
	searchInsuranceCompanies: listOf('/v1/insurance_companies'),
	searchLeads: listOf('/v1/leads', undefined, (lead) => [personEntry(lead)]),
	searchLeadStages: picker({
		lists: () => [{ path: '/v1/lead_pipelines' }],
		entries: (pipeline) =>
			recordsOf(pipeline.stages).map((stage) => entry(stage, pipeline.name, stage.name)),
	}),
	searchLetters: datedListOf('/v1/letters'),
	searchLists: listOf('/v1/lists'),
	searchLocations: listOf('/v1/locations', 'locations.read', (location) => [
		entry(location, nameOf(location), location.formatted_address),
	]),
	searchNotes: datedListOf('/v1/notes'),
	searchServices: listOf('/v1/services', 'services.read'),
	searchServiceVariants: picker({
		lists: () => [{ path: '/v1/services', scope: 'services.read' }],
		related: [{ path: '/v1/clinicians' }, { path: '/v1/locations' }],
		entries: variantEntries,
		isAlphabetical: true,
	}),
	searchStaffMembers: listOf('/v1/staff_members'),
	searchTestResults: datedListOf('/v1/test_results', 'test_results.read'),
	searchBookings: picker({
		lists: comingBookings,
		entries: (booking) => [
			entry(
				booking,
				londonTime(booking.start_time),
				nameOf(recordOf(booking.patient)),
				nameOf(recordOf(booking.service)),
				booking.status,
			),
		],
	}),
	searchConnections: patientsOwn(
		'connections',
		(connection) => [entry(connection, nameOf(recordOf(connection.organization)))],
		'patient_connections.read',
	),
	searchGpPractices: picker({
		searchesOnServer: true,
		lists: gpPractices,
		entries: (practice) => [
			entry(practice, practice.name, practice.formatted_address ?? practice.postcode),
		],
	}),
	searchListMembers: picker({
		lists: (search) => {
			const list = search.chosen('listId');
			if (list) return [{ path: `/v1/lists/${list}/members` }];
			throw new Failure(
				'Choose the list first',
				'If it comes from an expression, switch to By ID.',
			);
		},
		entries: (member) => {
			const { name } = personEntry({ ...member, ...recordOf(member.patient) });
			return [entry(member, name)];
		},
	}),
	searchPayors: patientsOwn('payors', (payor) => [
		entry(payor, payor.formatted_payor_name ?? nameOf(payor), payor.insurance_policy_number),
	]),
} satisfies Record<string, Picker>;

export type PickerName = keyof typeof pickers;
