import { sleep } from 'n8n-workflow';

import { Failure } from './failure';

export function canceled(): Failure {
	return new Failure('The execution was canceled', '', { kind: 'canceled' });
}

/** Settles like `work`, unless `signal` aborts first. */
export async function until<T>(
	work: Promise<T>,
	signal: AbortSignal | undefined,
	reason: () => Failure = canceled,
): Promise<T> {
	if (!signal) return await work;
	return await new Promise<T>((resolve, reject) => {
		const abort = (): void => reject(reason());
		if (signal.aborted) abort();
		signal.addEventListener('abort', abort, { once: true });
		void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
	});
}

/** n8n's `sleep` ignores the cancel signal on 1.x, so the two are raced. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
	await until(sleep(ms), signal);
}
