import { badFilter } from '../errors';
import { listRoute, readRoutes } from '../http/lists';
import { ok, route } from '../http/route';
import * as is from '../http/rules';
import { stamp } from '../time';
import * as views from '../views/directory';
import { ORGANIZATION_TYPES } from './enums';

const searchText = is.refine(is.string, '2 characters or more', (text) => text.trim().length >= 2);

const contains = (text: string | null, part = ''): boolean =>
	(text ?? '').toLowerCase().includes(part.toLowerCase());

export const directoryRoutes = [
	route('GET /v1/token', null, {}, ({ token, practice }) => {
		const { id, name } = practice.data.organizations.need(practice.ids.organizations.practice);
		return ok({
			id: token.id,
			object: 'token',
			scopes: token.scopes,
			created_at: stamp(token.createdAt),
			expires_at: stamp(token.expiresAt),
			organization: { id, name },
			project: { id: token.client.projectId, name: 'Sandbox project' },
		});
	}),
	route('GET /v1/organization', 'organization.read', {}, ({ practice }) => {
		const own = practice.data.organizations.need(practice.ids.organizations.practice);
		return ok(views.organizationView(own, practice));
	}),
	listRoute('/v1/organizations', 'organization.search', {
		table: 'organizations',
		view: views.publicOrganizationView,
		filters: {
			name: searchText,
			postcode: searchText,
			organization_type: is.oneOf(ORGANIZATION_TYPES),
		},
		check: ({ name, postcode }) => {
			if (!name && !postcode) throw badFilter('name', 'or postcode is required');
		},
		select: ({ name, postcode, organization_type }) => ({
			where: (row) =>
				contains(row.name, name) &&
				contains(row.postcode, postcode) &&
				(!organization_type || row.organization_type === organization_type),
		}),
	}),
	...readRoutes('/v1/clinicians', 'clinicians.read', {
		table: 'clinicians',
		view: views.clinicianView,
	}),
	...readRoutes('/v1/staff_members', 'staff_members.read', {
		table: 'staffMembers',
		view: views.staffMemberView,
	}),
	...readRoutes('/v1/locations', 'locations.read', {
		table: 'locations',
		view: views.locationView,
	}),
	...readRoutes('/v1/services', 'services.read', {
		table: 'services',
		view: views.serviceView,
		filters: { is_bookable_online: is.oneOf(['true', 'false']) },
		select: ({ is_bookable_online: wanted }) => ({
			where: (service) => !wanted || String(service.is_bookable_online) === wanted,
		}),
	}),
];
