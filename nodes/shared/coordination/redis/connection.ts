import type { Cluster, Redis, RedisOptions } from 'ioredis';
import { sleep } from 'n8n-workflow';

import { digest } from '../../values/digest';
import { Vault } from '../../values/vault';
import { Unreachable } from '../coordination';
import type { HostRedis } from '../host';

export type Client = Redis | Cluster;
type Command<T> = (client: Client) => Promise<T>;

/** For a script. Redis's own clock serves, since the workers' clocks may differ. */
export const LUA_NOW = `
	local time = redis.call('TIME')
	local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

const ANSWER_MS = 2000;
/** A Redis that has fallen silent is left alone for this long, or every request would wait for it. */
const REST_MS = 10_000;
const RETRY_MS = 500;
/** How long an outage is sat out by what cannot do without Redis. */
export const PATIENCE_MS = 30_000;

/** n8n's own clients end the process when Redis stays away, so the package has one of its own. */
function openClient({ library, settings, prefix }: HostRedis): Client {
	const { host, port, db, username, password, tls, tlsConfig, clusterNodes } = settings;
	const server: RedisOptions = {
		db,
		username,
		password,
		family: settings.dualStack ? 0 : 4,
		tls: tls
			? {
					servername: tlsConfig?.serverName || undefined,
					rejectUnauthorized: tlsConfig?.rejectUnauthorized ?? true,
				}
			: undefined,
		enableReadyCheck: false,
		commandTimeout: ANSWER_MS,
		// A command that ran after its caller had given up would take a lock for nobody.
		autoResendUnfulfilledCommands: false,
		// After a failover the old address is a replica.
		reconnectOnError: ({ message }) => message.includes('READONLY'),
	};
	const shared = { keyPrefix: `${prefix}:practice-platform:`, enableOfflineQueue: false };
	const nodes = clusterNodes.split(',').flatMap((node) => node.trim() || []);
	if (nodes.length === 0) {
		return new library.Redis({ ...server, ...shared, host, port, retryStrategy: () => RETRY_MS });
	}
	return new library.Cluster(nodes, {
		...shared,
		redisOptions: server,
		clusterRetryStrategy: () => RETRY_MS,
		...(settings.dnsResolveStrategy === 'NONE' && {
			dnsLookup: (address, found) => found(null, address),
		}),
	});
}

export class RedisConnection {
	readonly client: Client;
	readonly vault: Vault;
	/** When the connection was last seen broken. Redis may have come back from that empty. */
	cutOffAt = 0;
	private readonly secret: string;
	private readonly opening: Promise<unknown>;
	private outage?: { since: number; lastTriedAt: number; cause: Unreachable };

	constructor(host: HostRedis) {
		this.secret = host.secret;
		this.vault = new Vault(host.secret);
		this.client = openClient(host);
		this.opening = new Promise((settled) => {
			// With no listener, the library would print each failed try to connect.
			this.client.on('error', settled).on('ready', settled);
			void sleep(ANSWER_MS).then(settled);
		});
		this.client.on('ready', () => (this.outage = undefined));
		for (const event of ['close', 'node error', '-node'])
			this.client.on(event, () => (this.cutOffAt = Date.now()));
	}

	/** A name may hold a patient's details, which a hash with no secret would give away to guessing. */
	hash(name: string): string {
		return digest(this.secret, name).slice(0, 32);
	}

	/** For what can do without an answer: it fails at once in an outage. */
	async ask<T>(command: Command<T>): Promise<T> {
		const { outage } = this;
		if (outage && Date.now() - outage.lastTriedAt < REST_MS) throw outage.cause;
		return await this.send(command);
	}

	/** Tries again until the outage has lasted `patienceMs`, so that a job's rows do not each wait anew. */
	async insist<T>(command: Command<T>, patienceMs: number, signal?: AbortSignal): Promise<T> {
		const askedAt = Date.now();
		for (;;) {
			signal?.throwIfAborted();
			const [result] = await Promise.allSettled([this.send(command)]);
			if (result.status === 'fulfilled') return result.value;
			const since = Math.min(askedAt, this.outage?.since ?? askedAt);
			if (Date.now() - since >= patienceMs) throw result.reason;
			await sleep(RETRY_MS);
		}
	}

	/** Tries once, and in an outage goes on trying behind its caller's back. It never fails. */
	async deliver(command: Command<unknown>, patienceMs: number): Promise<void> {
		const [first] = await Promise.allSettled([this.ask(command)]);
		if (first.status === 'rejected') void Promise.allSettled([this.insist(command, patienceMs)]);
	}

	private async send<T>(command: Command<T>): Promise<T> {
		await this.opening;
		const answer = await command(this.client).catch((error: Error) => {
			const isConnected = this.client.status === 'ready';
			const cause = new Unreachable(isConnected ? error.message : 'there is no connection');
			const now = Date.now();
			const { since = now, lastTriedAt = 0 } = this.outage ?? {};
			// Redis may have come back unseen while nobody asked.
			this.outage = {
				since: now - lastTriedAt < PATIENCE_MS ? since : now,
				lastTriedAt: now,
				cause,
			};
			throw cause;
		});
		this.outage = undefined;
		return answer;
	}
}
