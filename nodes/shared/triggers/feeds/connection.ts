import type { ApiAccess } from '../../api/access';
import type { Account } from '../../api/account';
import type { ApiClient, ApiRequest, ApiResponse, Sender } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import { pause } from '../../api/waiting';
import type { Budget, Demand } from './budget';
import { ASSURED_REQUESTS, TRIGGERS_SHARE } from './budget';

/** The last poll's requests leave the minute just as this one's are sent, give or take this. */
const LEAVING_MS = 1000;

/** One poll's way to the API: within its time and the triggers' share, on the server's clock. */
export class Connection {
	/** The server's clock minus n8n's, as the last reply told it. */
	clockOffsetMs = 0;
	sent = 0;

	constructor(
		private readonly client: ApiClient,
		readonly budget: Budget,
		/** No reading begins after this, so that each has a fair chance to end. */
		private readonly lastStart: number,
	) {}

	get access(): ApiAccess {
		return this.client;
	}

	get account(): Account {
		return this.client.account;
	}

	get hasTime(): boolean {
		return Date.now() < this.lastStart;
	}

	now(): number {
		return Date.now() + this.clockOffsetMs;
	}

	/** By default, for the few requests that are for no list. */
	sender(demand: Demand = { list: '', priority: 'live' }): Sender {
		return {
			send: async (request) => {
				const reply = await settle(async () => await this.send(request, demand));
				if (!(reply instanceof Failure)) return reply;
				const { kind, status, retryAfterMs = Infinity } = reply;
				if (kind === 'throttled' && !status && retryAfterMs <= LEAVING_MS && this.hasTime) {
					await pause(Math.ceil(retryAfterMs) + 1);
					return await this.send(request, demand);
				}
				// A reader reports its own needs.
				if (kind === 'throttled' && !demand.list)
					this.budget.noteUnmet(demand, this.sent, Infinity);
				throw reply;
			},
		};
	}

	private async send<Reply>(
		request: ApiRequest<Reply>,
		demand: Demand,
	): Promise<ApiResponse<Reply>> {
		const retryAfterMs = this.budget.waitMs(this.account, demand);
		if (retryAfterMs > 0) {
			throw new Failure(
				"The triggers' share of the API's rate limit is in use",
				'Other triggers with this client have taken the requests allowed this minute.',
				{ kind: 'throttled', retryAfterMs },
			);
		}
		const paceShare = this.sent < ASSURED_REQUESTS ? 1 : TRIGGERS_SHARE;
		const end = this.budget.noteSent(demand);
		const response = await settle(async () => await this.client.send({ ...request, paceShare }));
		const wasSent = !(response instanceof Failure && response.kind === 'throttled');
		end(wasSent);
		if (wasSent) this.sent++;
		if (response instanceof Failure) throw response;
		if (response.serverTime) this.clockOffsetMs = response.serverTime - Date.now();
		return response;
	}
}
