import { createHash } from 'node:crypto';

const KINDS = [
	'rateLimit',
	'conflict',
	'serverError',
	'gatewayHtml',
	'htmlOk',
	'dropBefore',
	'dropAfter',
	'errorAfter',
	'stall',
	'stallAfter',
	'expireToken',
	'slow',
	'reply',
] as const;

export type FaultKind = (typeof KINDS)[number];

export interface Fault {
	kind: FaultKind;
	method?: string;
	/** Without it, the fault applies to any request under /v1. */
	path?: string | RegExp;
	/** How many matching requests to let through first. */
	skip?: number;
	times?: number;
	/** The Retry-After header, in seconds. */
	retryAfter?: number;
	/** For `slow`: how long the request stays in flight. */
	delayMs?: number;
	/** For `reply`. A body that is not text or bytes is sent as JSON. */
	status?: number;
	headers?: Record<string, string>;
	body?: unknown;
}

export interface RandomFaults {
	seed: number;
	/** The share of /v1 requests to spoil, from 0 to 1. */
	rate: number;
	kinds: FaultKind[];
	retryAfter?: number;
}

function checkKind(kind: FaultKind): void {
	if (!KINDS.includes(kind)) throw new Error(`No fault "${kind}". Use: ${KINDS.join(', ')}`);
}

function applies({ method, path }: Fault, request: { method: string; path: string }): boolean {
	if (method && method.toUpperCase() !== request.method) return false;
	if (path === undefined) return request.path.startsWith('/v1/');
	return typeof path === 'string' ? path === request.path : request.path.search(path) >= 0;
}

export class Faults {
	private planned: (Fault & { skip: number; times: number })[] = [];
	private chance: (RandomFaults & { draws: number }) | undefined;

	add(fault: Fault): void {
		checkKind(fault.kind);
		this.planned.push({ ...fault, skip: fault.skip ?? 0, times: fault.times ?? 1 });
	}

	random(chance: RandomFaults): void {
		chance.kinds.forEach(checkKind);
		this.chance = { ...chance, draws: 0 };
	}

	clear(): void {
		this.planned = [];
		this.chance = undefined;
	}

	/** The fault that this request meets: the first added that is due, or else a random one. */
	take(request: { method: string; path: string }): Fault | undefined {
		const matching = this.planned.filter((fault) => fault.times > 0 && applies(fault, request));
		const due = matching.find(({ skip }) => skip === 0);
		if (due) {
			due.times--;
			return due;
		}
		for (const fault of matching) fault.skip--;
		return request.path.startsWith('/v1/') ? this.draw() : undefined;
	}

	private draw(): Fault | undefined {
		if (!this.chance) return undefined;
		const { seed, rate, kinds, retryAfter } = this.chance;
		const dice = createHash('sha256').update(`${seed} ${this.chance.draws++}`).digest();
		const kind = kinds[dice.readUInt32BE(4) % kinds.length];
		return kind && dice.readUInt32BE(0) / 2 ** 32 < rate ? { kind, retryAfter } : undefined;
	}
}
