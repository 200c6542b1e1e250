import type { ListRequest } from '../shared/api/pages';
import type { Search } from '../shared/lookup/picker';
import { entry, picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import type { Organization } from '../shared/model/records/directory';

function practicesMatching({ text }: Search): Array<ListRequest<Organization>> {
	// The API refuses a shorter text.
	if (text.length < 2) return [];
	const looksLikePostcode = /^[a-z]{1,2}\d/i.test(text);
	return (looksLikePostcode ? ['postcode', 'name'] : ['name']).map((filter) => ({
		endpoint: API.organizations.list,
		query: { [filter]: text, organization_type: 'gp_practice' },
	}));
}

export const gpPractices = picker('searchGpPractices', {
	searchesOnServer: true,
	lists: practicesMatching,
	entries: (practice) => [
		entry(practice, practice.name, practice.formatted_address ?? practice.postcode),
	],
});
