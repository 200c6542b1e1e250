import type { View } from '../http/route';
import { displayName } from '../practice/people';
import type * as rows from '../store/rows';
import { formattedAddress, link, without } from './common';

export const organizationView: View<rows.Organization> = (organization) => ({
	object: 'organization',
	...organization,
	formatted_address: formattedAddress(organization),
});

/** An organization as a search or a connection shows it. */
export const publicOrganizationView: View<rows.Organization> = (organization, practice) => ({
	...organizationView(organization, practice),
	currency: null,
	email: null,
	phone: null,
	subdomain: null,
	time_zone: null,
});

export const clinicianView: View<rows.Clinician> = (clinician, practice) => ({
	object: 'clinician',
	...clinician,
	display_name: displayName(clinician),
	links: { bookings: link(practice, 'bookings?clinician_id=', clinician.id) },
});

export const staffMemberView: View<rows.StaffMember> = (member) => ({
	object: 'staff_member',
	...member,
	display_name: displayName(member),
});

export const locationView: View<rows.Location> = (location) => ({
	object: 'location',
	...location,
	formatted_address: formattedAddress(location),
});

export const variantView = (variant: rows.ServiceVariant): object => ({
	object: 'service_variant',
	...without(variant, 'service_id'),
});

export const serviceView: View<rows.Service> = (service, { data }) => ({
	object: 'service',
	...service,
	service_variants: data.serviceVariants.where('service_id', service.id).map(variantView),
});
