import { rateLimited } from '../errors';
import { MINUTE } from '../time';
import type { Token } from './auth';
import type { Query, Request } from './messages';

type Limit = [counter: string, perMinute: number];

/** The sandbox listens on loopback only, so every caller counts as one IP address. */
function limitsOn({ method, path, body }: Request, token: Token | undefined): Limit[] {
	if (path === '/oauth/token') {
		const clientId = String((body as Query | undefined)?.client_id);
		return [
			['tokens', 10],
			[`tokens ${clientId}`, 10],
		];
	}
	const limits: Limit[] = path.startsWith('/v1') ? [['backstop', 1000]] : [];
	if (!token) return [...limits, ['unattributed', 120]];
	const project = token.client.projectId;
	limits.push([`all ${token.id}`, 120], [`all ${project}`, 240], ['all', 300]);
	if (['POST', 'PUT', 'PATCH', 'DELETE'].includes(method)) {
		limits.push([`writes ${token.id}`, 30], [`writes ${project}`, 60], ['writes', 90]);
	}
	if (method === 'POST' && path === '/v1/patients') limits.push([`patients ${token.id}`, 10]);
	return limits;
}

/** Rolling one-minute windows. A refused request uses up nothing. */
export class RateLimits {
	private readonly admitted = new Map<string, number[]>();

	constructor(private readonly now: () => number) {}

	admit(request: Request, token: Token | undefined): void {
		const now = this.now();
		const windows = limitsOn(request, token).map(([counter, perMinute]) => {
			const times = (this.admitted.get(counter) ?? []).filter((time) => time > now - MINUTE);
			if (times.length >= perMinute) throw rateLimited();
			return { counter, times };
		});
		for (const { counter, times } of windows) this.admitted.set(counter, [...times, now]);
	}
}
