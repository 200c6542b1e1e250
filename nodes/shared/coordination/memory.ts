import type { Coordination, Lease, Limiter, Lock, Note, Notes, Release } from './coordination';
import { MAX_NOTES_PER_TOPIC } from './coordination';
import type { Allowance } from './rollingWindow';
import { RollingWindow } from './rollingWindow';

class MemoryLimiter implements Limiter {
	private readonly windows = new Map<string, RollingWindow>();

	async take(name: string, allowance: Allowance): Promise<Release | number> {
		const now = Date.now();
		const window = this.windows.get(name) ?? new RollingWindow();
		this.windows.set(name, window);
		window.forgetExpired(now);
		const waitMs = window.opensAt(allowance, 0, now) - now;
		if (waitMs > 0) return waitMs;
		window.open({});
		return await Promise.resolve((wasSent: boolean) => window.close({}, wasSent));
	}
}

/** First come, first served. A caller joins all its queues at once, so no two wait for each other. */
export class MemoryLock implements Lock {
	/** The last in each queue. A queue that has emptied is forgotten. */
	private readonly lastInQueue = new Map<string, Promise<void>>();

	async acquire(names: string[], signal?: AbortSignal): Promise<Lease> {
		const { lastInQueue } = this;
		const ahead = Promise.all(names.flatMap((name) => lastInQueue.get(name) ?? []));
		let leave = (): void => {};
		const left = new Promise<void>((resolve) => (leave = resolve));
		const ended = Promise.all([ahead, left]).then(() => {
			for (const name of names) if (lastInQueue.get(name) === ended) lastInQueue.delete(name);
		});
		for (const name of names) lastInQueue.set(name, ended);

		if (signal?.aborted) leave();
		signal?.addEventListener('abort', leave);
		await Promise.race([ahead, left]);
		signal?.removeEventListener('abort', leave);
		signal?.throwIfAborted();
		return {
			isHeld: async () => await Promise.resolve(true),
			release: async () => await Promise.resolve(leave()),
		};
	}
}

class MemoryNotes implements Notes {
	/** Each topic's notes, the oldest first. */
	private readonly topics = new Map<string, Map<string, { note: Note; until: number }>>();
	private tidiedAt = 0;

	async put(topic: string, { key, text }: Omit<Note, 'at'>, keepMs: number): Promise<void> {
		this.tidy();
		const at = Date.now();
		const notes = this.topics.get(topic) ?? new Map<string, { note: Note; until: number }>();
		notes.delete(key);
		this.topics.set(topic, notes.set(key, { note: { key, text, at }, until: at + keepMs }));
		const [oldest = ''] = notes.keys();
		if (notes.size > MAX_NOTES_PER_TOPIC) notes.delete(oldest);
		await Promise.resolve();
	}

	async read(topic: string): Promise<Note[]> {
		this.tidy();
		const kept = [...(this.topics.get(topic)?.values() ?? [])];
		return await Promise.resolve(
			kept.flatMap(({ note, until }) => (until > Date.now() ? note : [])),
		);
	}

	completeSince(): number {
		return 0;
	}

	/** At most once a minute, since it goes through every topic. */
	private tidy(): void {
		const now = Date.now();
		if (Math.abs(now - this.tidiedAt) < 60_000) return;
		this.tidiedAt = now;
		for (const [topic, notes] of this.topics) {
			for (const [key, { until }] of notes) if (until <= now) notes.delete(key);
			if (notes.size === 0) this.topics.delete(topic);
		}
	}
}

/** For an n8n that is one process. */
export function inMemory(): Coordination {
	return { limiter: new MemoryLimiter(), lock: new MemoryLock(), notes: new MemoryNotes() };
}
