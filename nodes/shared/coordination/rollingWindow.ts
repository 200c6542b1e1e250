export const WINDOW_MS = 60_000;

interface Use {
	source?: string;
}

/** How a limit may be spent: `burst` requests at once, and the rest evenly over the minute. */
export interface Allowance {
	capacity: number;
	burst: number;
}

/**
 * The last minute's use of one rate limit. The server counts a request when it arrives, which is
 * only known to be before its reply. So a request counts from its reply, and a slow network can
 * never cause a 429.
 */
export class RollingWindow {
	/** The end of the wait that a 429 asked for. */
	heldUntil = 0;
	/** Until a minute after anyone last had to wait for this limit. */
	crowdedUntil = 0;
	private readonly answered: Array<Use & { at: number }> = [];
	private readonly usedBySource = new Map<string | undefined, number>();
	private inFlight = 0;
	private lastOpenedAt = 0;

	get used(): number {
		return this.answered.length + this.inFlight;
	}

	usedBy({ source }: Use): number {
		return this.usedBySource.get(source) ?? 0;
	}

	forgetExpired(now: number): void {
		while (this.answered[0] && this.answered[0].at + WINDOW_MS <= now) {
			this.count(this.answered[0], -1);
			this.answered.shift();
		}
	}

	/**
	 * When a request fits at the earliest, with `ahead` others going first. Any stretch of time may
	 * hold the burst and one more request for each step, and the steps add up to the minute.
	 */
	opensAt({ capacity, burst }: Allowance, ahead: number, now: number): number {
		const stepMs = WINDOW_MS / (capacity - burst + 1);
		const count = this.used + ahead;
		let opensAt = this.heldUntil;
		for (let back = burst; back <= Math.min(count, capacity); back++) {
			// An open request may take long, so only the limit itself waits for it.
			const since = this.answered[count - back]?.at ?? (back < capacity ? this.lastOpenedAt : now);
			opensAt = Math.max(opensAt, since + Math.round((back - burst + 1) * stepMs));
		}
		return opensAt;
	}

	open(use: Use): void {
		this.inFlight++;
		this.lastOpenedAt = Date.now();
		this.count(use, 1);
	}

	close({ source }: Use, wasSent: boolean): void {
		this.inFlight--;
		// The extra millisecond covers the rounding of both clocks.
		if (wasSent) this.answered.push({ source, at: Date.now() + 1 });
		else this.count({ source }, -1);
	}

	private count(use: Use, change: number): void {
		const used = this.usedBy(use) + change;
		if (used > 0) this.usedBySource.set(use.source, used);
		else this.usedBySource.delete(use.source);
	}
}
