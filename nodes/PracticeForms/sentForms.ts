import type { Account } from '../shared/api/account';

/** For this long after a form was sent, its patient is the likeliest to complete one. */
const FRESH_MS = 65 * 60_000;

// n8n gives an action no channel to a trigger but the process itself.
const sent = new Map<string, Map<string, number>>();

/** When this process last sent a form to each patient, for those it did within the hour. */
export function sentForms({ clientKey }: Account): ReadonlyMap<string, number> {
	for (const [key, times] of sent) {
		for (const [patientId, at] of times) {
			if (Date.now() - at < FRESH_MS) break;
			times.delete(patientId);
		}
		if (times.size === 0) sent.delete(key);
	}
	return sent.get(clientKey) ?? new Map();
}

export function noteSentForm(account: Account, patientId: string): void {
	sentForms(account);
	const times = sent.get(account.clientKey) ?? new Map<string, number>();
	// The oldest stay in front.
	times.delete(patientId);
	sent.set(account.clientKey, times.set(patientId, Date.now()));
}
