import { bookings } from '../lookup/bookings';
import { clinicians, locations, patientLists, services } from '../lookup/directory';
import { patients } from '../lookup/patients';
import { payors } from '../lookup/patientsOwn';
import type { Picker } from '../lookup/picker';
import { serviceVariants } from '../lookup/variants';
import type { Field } from './field';
import { field } from './field';

type Modes = Pick<Field, 'modes' | 'picker'>;

export const byIdOnly = {
	modes: [
		{
			displayName: 'By ID',
			name: 'id',
			type: 'string',
			placeholder: 'e.g. 3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b',
		},
	],
} satisfies Modes;

const byName = {
	modes: [{ displayName: 'By Name', name: 'name', type: 'string' }],
} satisfies Modes;

/** A locator's modes. Its node finds the picker here, so a picker needs no other registration. */
export function pickedFrom(
	picker: Picker,
	{ hint, searchFilterRequired }: { hint?: string; searchFilterRequired?: boolean } = {},
): Modes {
	const example = picker.byName?.example;
	return {
		picker,
		modes: [
			{
				displayName: 'From List',
				name: 'list',
				type: 'list',
				hint,
				typeOptions: { searchListMethod: picker.method, searchable: true, searchFilterRequired },
			},
			...(example ? byName.modes.map((mode) => ({ ...mode, placeholder: `e.g. ${example}` })) : []),
			...byIdOnly.modes,
		],
	};
}

export const patientId = field({
	displayName: 'Patient',
	name: 'patientId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(patients, {
		hint: 'Search by a whole first or last name, email, phone number or date of birth',
	}),
	wire: { foundBy: 'Patient > Find' },
});

export const bookingId = field({
	displayName: 'Booking',
	name: 'bookingId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },

	...pickedFrom(bookings, {
		hint: "Lists the next 30 days. Type a patient's whole name for their other visits and recalls.",
	}),
	wire: { foundBy: 'Booking > Find' },
});

export const clinicianId = field({
	displayName: 'Clinician',
	name: 'clinicianId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(clinicians),
});

export const serviceId = field({
	displayName: 'Service',
	name: 'serviceId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(services),
});

export const serviceVariantId = field({
	displayName: 'Service Variant',
	name: 'serviceVariantId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	description: 'A service as one clinician offers it, at one place and price',
	typeOptions: { loadOptionsDependsOn: ['serviceId.value', 'updateFields.serviceId.value'] },
	...pickedFrom(serviceVariants),
});

export const locationId = field({
	displayName: 'Location',
	name: 'locationId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(locations),
});

export const payorId = field({
	displayName: 'Payor',
	name: 'payorId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	description: 'Who pays for this patient',
	typeOptions: { loadOptionsDependsOn: ['patientId.value', 'bookingId.value'] },
	...pickedFrom(payors),
	wire: { neverBlank: true },
});

export const listId = field({
	displayName: 'List',
	name: 'listId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(patientLists),
});
