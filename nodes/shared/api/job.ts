import type { Pace } from './account';

/** One run of an action node, as the pacer knows it. */
export class Job {
	/** How many of its requests have counted against each limit. */
	readonly sent: Record<keyof Pace, number> = {
		requestsPerMinute: 0,
		writesPerMinute: 0,
		patientCreatesPerMinute: 0,
	};

	/** How many locks it holds, for which others may be waiting. */
	locksHeld = 0;

	constructor(
		/** Names the workflow and node. All their runs have one share of the limits between them. */
		readonly source: string,
		public items: number,
		/** A loop's later pass or a sub-workflow's call, which may be one of thousands. */
		readonly isPart: boolean = false,
	) {}

	/** For work whose input does not show its size, such as the rows of one file. */
	expectWrites(count: number): void {
		this.items = this.sent.writesPerMinute + count;
	}
}
