import type { IPollFunctions } from 'n8n-workflow';

import type { ApiClient, ApiRequest, ApiResponse, Sender } from '../api/client';
import { connect } from '../api/connect';
import { Failure, settle } from '../api/failure';
import { ASSURED_REQUESTS, TRIGGERS_SHARE } from './shares';

const POLL_MS = 28_000;
/** No request begins after this part of the poll's time, so that each has a fair chance to end. */
const STARTING_PART = 0.6;

/** The requests and the time that one poll may use, and the server's clock as its replies tell it. */
export class Budget implements Sender {
	/** How many requests the poll may send. */
	allowance = 0;
	clockOffsetMs = 0;
	sent = 0;
	private answered = 0;
	private isThrottled = false;

	private constructor(
		readonly client: ApiClient,
		private readonly lastStart: number,
	) {}

	static async open(context: IPollFunctions): Promise<Budget> {
		// n8n 1 has no budget of its own.
		const pollMs = Math.min(POLL_MS, context.getPollBudgetMs?.() ?? Infinity);
		const start = Date.now();
		const client = await connect(context, {
			deadline: () => start + pollMs,
			attemptTimeoutMs: pollMs,
			maxTries: 1,
			waitsForLimits: false,
			jumpsQueue: true,
		});
		return new Budget(client, start + pollMs * STARTING_PART);
	}

	get hasRoom(): boolean {
		return this.sent < this.allowance && !this.isThrottled && Date.now() < this.lastStart;
	}

	now(): number {
		return Date.now() + this.clockOffsetMs;
	}

	/** Meeting the rate limit after some progress only ends the poll early. */
	isFault({ kind }: Failure): boolean {
		return kind !== 'throttled' || this.answered === 0;
	}

	async send(request: ApiRequest): Promise<ApiResponse> {
		const paceShare = this.sent++ < ASSURED_REQUESTS ? 1 : TRIGGERS_SHARE;
		const response = await settle(async () => await this.client.send({ ...request, paceShare }));
		if (response instanceof Failure) {
			this.isThrottled ||= response.kind === 'throttled';
			throw response;
		}
		this.answered++;
		if (response.serverTime) this.clockOffsetMs = response.serverTime - Date.now();
		return response;
	}
}
