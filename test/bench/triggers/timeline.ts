import { setImmediate as settled } from 'node:timers/promises';

/** A clock that jumps from one planned moment to the next, so that hours pass in seconds. */
export class Timeline {
	private readonly plans: Array<{ at: number; run: () => void }> = [];

	constructor(public now: number) {}

	at(at: number, run: () => void) {
		const after = this.plans.findLastIndex((plan) => plan.at > at);
		this.plans.splice(after + 1, 0, { at, run });
	}

	wait(ms: number) {
		return new Promise<void>((resolve) => this.at(this.now + ms, resolve));
	}

	/** The process goes by this clock until nothing is planned any more. */
	async play() {
		const [realNow, realTimeout, realTimer] = [Date.now, AbortSignal.timeout, setTimeout];
		Date.now = () => this.now;
		globalThis.setTimeout = ((run: () => void, ms: number) => this.at(this.now + ms, run)) as never;
		// Every request is answered.
		AbortSignal.timeout = () => new AbortController().signal;
		try {
			for (let plan = this.plans.pop(); plan; plan = this.plans.pop()) {
				this.now = plan.at;
				plan.run();
				await settled();
			}
		} finally {
			Date.now = realNow;
			globalThis.setTimeout = realTimer;
			AbortSignal.timeout = realTimeout;
		}
	}
}
