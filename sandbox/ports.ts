import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** The wanted port if nothing listens on it, and otherwise any free one. */
export async function freePort(wanted = 0): Promise<number> {
	const server = createServer().listen(wanted, LOOPBACK);
	try {
		await once(server, 'listening');
	} catch (error) {
		if (wanted === 0) throw error;
		return await freePort();
	}
	const { port } = server.address() as AddressInfo;
	await once(server.close(), 'close');
	return port;
}
