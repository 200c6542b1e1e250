import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest } from 'node:http';

interface Timer {
	at: number;
	fire: () => void;
	isSleep: boolean;
}

const REQUEST_STARTED = 'http.client.request.start';
const realNow = Date.now;
const realTimeout = AbortSignal.timeout;

let running: VirtualClock | undefined;

/** Stands in for n8n's `sleep`. */
export async function virtualSleep(ms: number) {
	await new Promise<void>((resolve) =>
		running ? running.schedule(ms, resolve, true) : setTimeout(resolve, ms).unref(),
	);
}

/**
 * Real time, except that whenever the code under test can only wait, it jumps to the end of the
 * wait. So minutes of pacing pass in milliseconds while HTTP stays real.
 */
export class VirtualClock {
	/** How many open requests will never be answered, so that only a time-out can end them. */
	stalled = () => 0;
	/** While frozen, waits take their real time. */
	frozen = false;
	private offset = 0;
	private timers: Timer[] = [];
	private openRequests = 0;
	private idleTicks = 0;
	private pump?: NodeJS.Timeout;

	start() {
		// eslint-disable-next-line @typescript-eslint/no-this-alias -- `virtualSleep` has to find it
		running = this;
		Date.now = () => realNow() + this.offset;
		AbortSignal.timeout = (ms) => {
			const controller = new AbortController();
			this.schedule(ms, () => controller.abort(), false);
			return controller.signal;
		};
		subscribe(REQUEST_STARTED, this.onRequest);
		this.pump = setInterval(() => this.tick(), 1);
		return this;
	}

	stop() {
		running = undefined;
		Date.now = realNow;
		AbortSignal.timeout = realTimeout;
		unsubscribe(REQUEST_STARTED, this.onRequest);
		clearInterval(this.pump);
	}

	advance(ms: number) {
		this.offset += ms;
	}

	get sleepers() {
		return this.timers.filter(({ isSleep }) => isSleep).length;
	}

	async until(condition: () => boolean) {
		while (!condition()) await new Promise((resolve) => setTimeout(resolve, 2));
	}

	async untilSleeping(count = 1) {
		await this.until(() => this.sleepers >= count);
	}

	schedule(ms: number, fire: () => void, isSleep: boolean) {
		this.idleTicks = 0;
		this.timers.push({ at: Date.now() + ms, fire, isSleep });
	}

	private readonly onRequest = (message: unknown) => {
		this.openRequests++;
		(message as { request: ClientRequest }).request.once('close', () => {
			this.openRequests--;
			this.idleTicks = 0;
		});
	};

	private tick() {
		const isWaiting = this.sleepers > 0 || this.openRequests > 0;
		const isIdle = isWaiting && this.openRequests <= this.stalled() && !this.frozen;
		this.idleTicks = isIdle ? this.idleTicks + 1 : 0;
		if (this.idleTicks >= 3) {
			// With no request open, every time-out still on the list belongs to a finished one.
			const live = this.timers.filter(({ isSleep }) => isSleep || this.openRequests > 0);
			const next = live.reduce((earliest, { at }) => Math.min(earliest, at), Infinity);
			if (next < Infinity) this.advance(Math.max(0, next - Date.now()));
			this.idleTicks = this.openRequests > 0 ? 2 : 0;
		}
		const now = Date.now();
		const due = this.timers.filter(({ at }) => at <= now).sort((a, b) => a.at - b.at);
		this.timers = this.timers.filter(({ at }) => at > now);
		due.forEach(({ fire }) => fire());
	}
}
