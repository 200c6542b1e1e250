import { clinicianSource } from '../shared/lookup/directory';
import type { Search } from '../shared/lookup/picker';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';

async function connectedOrganization({ api, chosen }: Search): Promise<string | null | undefined> {
	const [patient_id, connection_id] = [chosen('patientId'), chosen('connectionId')];
	if (!patient_id || !connection_id) return chosen('organizationId');
	const request = { endpoint: API.connections.get, ids: { patient_id, connection_id } };
	return (await api.send(request)).body.organization_id;
}

/** The API takes only a clinician of the connected organization, and lists only the practice's own. */
export const connectionClinicians = picker('searchConnectionClinicians', {
	...clinicianSource,
	async lists(search) {
		const [connected, { body: token }] = await Promise.all([
			connectedOrganization(search),
			search.api.send({ endpoint: API.token.get }),
		]);
		const isOwn = !connected || connected === token.organization?.id;
		return isOwn ? [{ endpoint: API.clinicians.list }] : [];
	},
});
