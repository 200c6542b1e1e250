import type * as IoRedis from 'ioredis';

// n8n offers a node neither its Redis nor its services, so its own modules are loaded here, and
// nowhere else. `test/e2e/queue.n8n2.test.ts` checks the private details that this file reads.

/** As n8n has parsed them. n8n 1 lacks the optional ones. */
export interface RedisSettings {
	host: string;
	port: number;
	db: number;
	username: string;
	password: string;
	tls: boolean;
	tlsConfig?: { serverName: string; rejectUnauthorized: boolean };
	dualStack: boolean;
	/** Such as "host:port,host:port", or empty. */
	clusterNodes: string;
	dnsResolveStrategy?: string;
}

export interface HostRedis {
	library: typeof IoRedis;
	settings: RedisSettings;
	/** n8n's own prefix for keys. */
	prefix: string;
	/** The same in every process of this n8n, and never in Redis. */
	secret: string;
}

interface GlobalConfig {
	executions: { mode?: string };
	queue: { bull: { redis: RedisSettings } };
	redis: { prefix: string };
}

/** From n8n's own folder, since an install need not let a community package see its modules. */
function hostModule(id: string): Record<string, unknown> {
	return require.main?.require(id) as Record<string, unknown>;
}

/** One of the services of the n8n that this process is. It throws if there is none such. */
export function hostService(module: string, name: string): unknown {
	const container = hostModule('@n8n/di').Container as { get(type: unknown): unknown };
	return container.get(hostModule(module)[name]);
}

function ifKnown<T>(read: () => T): T | undefined {
	try {
		return read();
	} catch {
		return undefined;
	}
}

function hostConfig(): GlobalConfig {
	return hostService('@n8n/config', 'GlobalConfig') as GlobalConfig;
}

/** n8n starts from a script in its `bin` folder. */
export function hostVersion(): string | undefined {
	const { name, version } = ifKnown(() => hostModule('../package.json')) ?? {};
	return name === 'n8n' && typeof version === 'string' ? version : undefined;
}

export function isQueueMode(): boolean {
	// eslint-disable-next-line @n8n/community-nodes/no-restricted-globals -- an n8n that hides its settings must not pass for a single process
	return (ifKnown(() => hostConfig().executions.mode) ?? process.env.EXECUTIONS_MODE) === 'queue';
}

/** Nothing, if this n8n keeps any part of it in a way that is not known here. */
export function hostRedis(): HostRedis | undefined {
	return ifKnown(() => {
		const { queue, redis } = hostConfig();
		const { encryptionKey: secret } = hostService('n8n-core', 'InstanceSettings') as {
			encryptionKey?: string;
		};
		const library = hostModule('ioredis') as unknown as typeof IoRedis;
		const settings = queue.bull.redis;
		const isWhole = secret && (settings.host || settings.clusterNodes);
		return isWhole ? { library, settings, prefix: redis.prefix, secret } : undefined;
	});
}
