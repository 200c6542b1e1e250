import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';

import { LOOPBACK } from './ports';

/**
 * `fetch` that keeps no connection. A kept one is reset under its next request if n8n restarts,
 * or is so busy that it finds the connection timed out before it has read that request.
 */
export function fetchAndClose(url: string, init: RequestInit = {}): Promise<Response> {
	const headers = new Headers(init.headers);
	headers.set('connection', 'close');
	// eslint-disable-next-line no-restricted-globals -- the one call that the others go through
	return fetch(url, { ...init, headers });
}

/** A server that can stop and listen again on the port that it first got. */
export class LoopbackServer {
	private readonly server: Server;

	constructor(
		private port: number,
		listener: RequestListener,
	) {
		// Closing idle connections would race with their reuse: a fault that nobody asked for.
		this.server = createServer({ keepAliveTimeout: 0 }, listener);
	}

	get origin(): string {
		return `http://${LOOPBACK}:${this.port}`;
	}

	async start(): Promise<void> {
		if (this.server.listening) return;
		await once(this.server.listen(this.port, LOOPBACK), 'listening');
		this.port = (this.server.address() as AddressInfo).port;
	}

	async stop(): Promise<void> {
		if (!this.server.listening) return;
		const closed = once(this.server.close(), 'close');
		this.server.closeAllConnections();
		await closed;
	}
}
