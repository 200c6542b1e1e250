import type { INodePropertyMode } from 'n8n-workflow';

import type { Field } from './field';
import type { PickerName } from './pickers';

/* eslint-disable n8n-nodes-base/node-param-default-missing -- a locator's modes have no default */
export const idMode: INodePropertyMode = {
	displayName: 'By ID',
	name: 'id',
	type: 'string',
	placeholder: 'e.g. 3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b',
};

export function pickerModes(
	picker: PickerName,
	search: { hint?: string; searchFilterRequired?: boolean } = {},
): INodePropertyMode[] {
	const { hint, searchFilterRequired } = search;
	return [
		{
			displayName: 'From List',
			name: 'list',
			type: 'list',
			hint,
			typeOptions: { searchListMethod: picker, searchable: true, searchFilterRequired },
		},
		idMode,
	];
}
/* eslint-enable n8n-nodes-base/node-param-default-missing */

export const patientId: Field = {
	displayName: 'Patient',
	name: 'patientId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchPatients', {
		hint: 'Search by a whole name, email, phone number or date of birth',
	}),
};

export const bookingId: Field = {
	displayName: 'Booking',
	name: 'bookingId',
	type: 'resourceLocator',
	default: { mode: 'id', value: '' },
	modes: pickerModes('searchBookings', { hint: 'Lists the visits of the next 30 days' }),
};

export const clinicianId: Field = {
	displayName: 'Clinician',
	name: 'clinicianId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchClinicians'),
};

export const serviceId: Field = {
	displayName: 'Service',
	name: 'serviceId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchServices'),
};

export const serviceVariantId: Field = {
	displayName: 'Service Variant',
	name: 'serviceVariantId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	description: 'A service as one clinician offers it, at one place and price',
	typeOptions: { loadOptionsDependsOn: ['serviceId.value', 'updateFields.serviceId.value'] },
	modes: pickerModes('searchServiceVariants'),
};

export const locationId: Field = {
	displayName: 'Location',
	name: 'locationId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchLocations'),
};

export const payorId: Field = {
	displayName: 'Payor',
	name: 'payorId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	description: 'Who pays for this patient',
	typeOptions: { loadOptionsDependsOn: ['patientId.value', 'bookingId.value'] },
	modes: pickerModes('searchPayors'),
};

export const listId: Field = {
	displayName: 'List',
	name: 'listId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchLists'),
};
