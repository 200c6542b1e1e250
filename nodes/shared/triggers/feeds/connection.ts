import type { ApiAccess } from '../../api/access';
import type { Account } from '../../api/account';
import type { ApiClient, ApiRequest, ApiResponse, Sender } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import type { RequestBudget } from './requestBudget';
import { ASSURED_REQUESTS } from './requestBudget';
import type { Urgency } from './urgency';

/** One poll's way to the API: within its time and the triggers' share, on the server's clock. */
export class Connection {
	/** The server's clock minus n8n's, as the last reply told it. */
	clockOffsetMs = 0;
	sent = 0;
	answered = 0;

	constructor(
		private readonly client: ApiClient,
		readonly budget: RequestBudget,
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

	/** By default, for the few requests that are not part of a feed. */
	sender(feed = '', urgency: Urgency = 'live'): Sender {
		return { send: async (request) => await this.send(request, feed, urgency) };
	}

	private async send<Reply>(
		request: ApiRequest<Reply>,
		feed: string,
		urgency: Urgency,
	): Promise<ApiResponse<Reply>> {
		const share = this.budget.shareFor(this.account, { feed, urgency });
		if (share === undefined) {
			// A feed's reader reports its own needs.
			if (!feed) this.budget.noteUnmet({ feed, urgency }, ASSURED_REQUESTS);
			throw new Failure(
				"The triggers' share of the API's rate limit is in use",
				'Other triggers with this client have taken the requests allowed this minute.',
				{ kind: 'throttled' },
			);
		}
		const paceShare = this.sent++ < ASSURED_REQUESTS ? 1 : share;
		const end = this.budget.noteSent({ feed, urgency });
		const response = await settle(async () => await this.client.send({ ...request, paceShare }));
		end(!(response instanceof Failure && response.kind === 'throttled'));
		if (response instanceof Failure) throw response;
		this.answered++;
		if (response.serverTime) this.clockOffsetMs = response.serverTime - Date.now();
		return response;
	}
}
