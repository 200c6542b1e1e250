import type { ApiAccess } from '../shared/api/access';
import { orElse } from '../shared/coordination/coordination';

/** For this long after a form was sent, its patient is the likeliest to complete one. */
const FRESH_MS = 65 * 60_000;

type Clinic = Pick<ApiAccess, 'account' | 'coordination'>;

function topicOf({ account }: Clinic): string {
	return `sent forms ${account.clientKey}`;
}

/** When this n8n last sent a form to each patient, for those it did within the hour. */
export async function sentForms(api: Clinic): Promise<ReadonlyMap<string, number>> {
	const notes = await orElse(api.coordination.notes.read(topicOf(api)), []);
	return new Map(notes.map(({ key, at }) => [key, at]));
}

export function noteSentForm(api: Clinic, patientId: string): void {
	void api.coordination.notes.put(topicOf(api), { key: patientId, text: '' }, FRESH_MS);
}
