import { API } from '../model/api';
import { nameOf } from '../model/people';
import type { Clinician } from '../model/records/directory';
import { personNamed, thingNamed } from './byName';
import { alphabeticalList } from './lists';
import type { PickerSource } from './picker';
import { entry, picker } from './picker';

export const clinicianNamed = personNamed('clinician', API.clinicians.list);
export const locationNamed = thingNamed('location', API.locations.list);
export const serviceNamed = thingNamed('service', API.services.list);
export const listNamed = thingNamed('list', API.lists.list);

export const clinicianSource: PickerSource<Clinician> = {
	...alphabeticalList(API.clinicians.list, (clinician) =>
		entry(clinician, nameOf(clinician), clinician.medical_specialty),
	),
	byName: { find: clinicianNamed, example: 'Dr Okafor' },
};

export const clinicians = picker('searchClinicians', clinicianSource);

export const locations = picker('searchLocations', {
	...alphabeticalList(API.locations.list, (location) =>
		entry(location, nameOf(location), location.formatted_address),
	),
	byName: { find: locationNamed, example: 'Richmond' },
});

export const services = picker('searchServices', {
	...alphabeticalList(API.services.list),
	byName: { find: serviceNamed, example: 'Consultation' },
});

export const staffMembers = picker('searchStaffMembers', {
	...alphabeticalList(API.staffMembers.list),
	byName: { find: personNamed('staff member', API.staffMembers.list), example: 'Sam Taylor' },
});

export const patientLists = picker('searchLists', {
	...alphabeticalList(API.lists.list),
	byName: { find: listNamed, example: 'Waiting list' },
});
