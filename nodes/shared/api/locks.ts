import type { ApiClient } from './client';
import { clinicName } from './clinic';
import { refuseWithoutLock } from './heldLocks';
import { canceled } from './waiting';

/**
 * Runs `work` while nobody else in this n8n has any of these names in that clinic, whatever their
 * process or credential. The client sends no write once the lease is lost.
 */
export async function withLock<T>(
	api: ApiClient,
	names: string[],
	work: () => Promise<T>,
): Promise<T> {
	if (names.length === 0) return await work();
	const { signal, job } = api.retryPolicy;
	const clinic = await clinicName(api);
	const inClinic = names.map((name) => `${clinic} ${name}`);
	const lease = await api.coordination.lock.acquire(inClinic, signal).catch((error: Error) => {
		if (signal?.aborted) throw canceled();
		return refuseWithoutLock(error);
	});
	api.locks.add(lease);
	if (job) job.locksHeld++;
	try {
		return await work();
	} finally {
		if (job) job.locksHeld--;
		await api.locks.release(lease);
	}
}
