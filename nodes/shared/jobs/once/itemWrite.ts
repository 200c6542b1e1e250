import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../../api/client';
import { Failure } from '../../api/failure';
import { digest } from '../../values/digest';
import type { OwnBody, Request } from './lostAnswers';
import { isKeyReused, KEY_REUSED, sendUntilRecognized } from './lostAnswers';
import { keyOfEarlierItem, keyOfEarlierRun, mayBeRetry, withAdviceOnKey } from './refusals';
import type { SavedWrite } from './saved';
import type { KeyedWrite, KeyUse, UsersKey } from './usersKeys';

/**
 * - `unsent`: the API holds nothing under the item's key.
 * - `refused`: it stored nothing, but may remember its refusal under the key.
 * - `unconfirmed`: it may have stored the item.
 * - `rejected`: it may have stored part of the item, and has said that the item failed.
 * - `written`: it has said that it stored the item.
 */
export type WriteState = 'unsent' | 'refused' | 'unconfirmed' | 'rejected' | 'written';

export type Reply = NonNullable<SavedWrite['reply']>;

const SAVED_STATES: Record<WriteState, Pick<SavedWrite, 'sent' | 'verdict'>> = {
	unsent: { sent: false, verdict: undefined },
	refused: { sent: false, verdict: 'failed' },
	unconfirmed: { sent: true, verdict: undefined },
	rejected: { sent: true, verdict: 'failed' },
	written: { sent: true, verdict: 'written' },
};

export { isKeyReused };

const BODY_REFUSALS = [400, 404, 409, 413, 422];

export function isBodyRefused({ kind, status = 0 }: Failure): boolean {
	return kind === 'refused' && BODY_REFUSALS.includes(status);
}

export function earlierTryFailed(): Failure {
	return new Failure(
		'An earlier try of this item failed, and the API remembers it',
		"A retry cannot replace it. Send the corrected item in a new run, with a new 'Idempotency Key' if it has one.",
		{ outcomeUnknown: true },
	);
}

/** One item's write across all its tries. Nothing else changes that state. */
export class ItemWrite {
	private keyUsedFor: KeyUse = 'unknown';
	private readonly usersKey?: UsersKey;

	constructor(
		private readonly saved: SavedWrite,
		/** A hash of the item's values in this try. */
		private readonly values: string,
		private readonly target: string[],
		usersKey?: UsersKey,
	) {
		if (!this.isAnswered) saved.values = values;
		// Under any other key than the one it was sent with, the API would store it again.
		if (!this.mayBeStored || saved.usersKey === undefined) saved.usersKey = usersKey?.key ?? null;
		if (saved.usersKey) this.usersKey = usersKey;
	}

	get state(): WriteState {
		const { sent, verdict } = this.saved;
		if (verdict === 'written') return 'written';
		if (verdict === 'failed') return sent ? 'rejected' : 'refused';
		return sent ? 'unconfirmed' : 'unsent';
	}

	get mayBeStored(): boolean {
		return this.state !== 'unsent' && this.state !== 'refused';
	}

	/** The API has taken it, so it is never sent again. */
	get isAnswered(): boolean {
		return this.state === 'written' || this.saved.reply !== undefined;
	}

	/** The API's answer, where it is still kept. */
	get reply(): Reply | undefined {
		return this.saved.reply;
	}

	/** The item's values are not those with which it was written. */
	get hasChanged(): boolean {
		return this.saved.values !== this.values;
	}

	get key(): string {
		const { leader, identity, refusals = 0, repeats, usersKey } = this.saved;
		const key = usersKey ?? digest(...(leader ?? identity), refusals, ...this.target);
		return repeats ? digest(key, repeats) : key;
	}

	/** The same for all the items that an earlier try sent in one request. */
	get request(): string | undefined {
		return this.saved.leader?.join();
	}

	/** An earlier try is known to have sent it with the same other items. */
	get keepsItsRequest(): boolean {
		return this.request !== undefined && !this.saved.cameBack;
	}

	/** What the item chose when it was last sent. */
	get choice(): IDataObject | undefined {
		return this.saved.choice;
	}

	/** What the item chose for a try that the API may have carried out. */
	get earlierChoice(): IDataObject | undefined {
		return this.mayBeStored ? this.saved.choice : undefined;
	}

	/** The item goes in one request with others, under the key of the first. */
	follow({ saved }: ItemWrite): void {
		this.saved.leader = saved.leader ?? saved.identity;
	}

	noteChoice<Choice extends IDataObject>(choice: Choice): Choice {
		return (this.saved.choice = choice);
	}

	/** Makes a choice, unless a try that may have been carried out has made it already. */
	choose<Choice extends IDataObject>(choice: Choice): Choice {
		return (this.earlierChoice as Choice | undefined) ?? this.noteChoice(choice);
	}

	/** Every request that carries its key goes through here. */
	async send<Body>(
		request: Request<Body>,
		own: OwnBody = {},
	): Promise<ApiResponse<Body> | Failure> {
		const { saved } = this;
		const response = await this.sendUnlessNoted(request, own);
		if (!(response instanceof Failure)) {
			return saved.mayShareKey && response.isReplay ? mayBeRetry() : response;
		}
		if (!isKeyReused(response)) {
			return saved.usersKey && isBodyRefused(response) ? withAdviceOnKey(response) : response;
		}
		return saved.mayShareKey && !saved.mayRenewKey ? mayBeRetry() : response;
	}

	confirm(reply?: Reply): void {
		this.become('written');
		this.saved.reply ??= reply;
		this.saved.unanswered = undefined;
	}

	/** The API took the request, and then said that this item failed. */
	reject(): void {
		this.become('rejected');
		void this.usersKey?.noteFailed(this.keyed);
	}

	/** What it stored may have been overwritten since, so it is due again, under a new key. */
	repeat(): void {
		const repeats = (this.saved.repeats ?? 0) + 1;
		Object.assign(this.saved, {
			repeats,
			values: this.values,
			reply: undefined,
			unanswered: undefined,
		});
		this.become('unsent');
	}

	/** Notes a failed try, and says whether this or any earlier try may have been carried out. */
	fail(failure: Failure): Failure {
		const outcomeUnknown = failure.outcomeUnknown || failure.kind === 'bug' || this.mayBeStored;
		const isRefusal = failure.kind === 'refused' && failure.status !== undefined;
		const hasFailed = isRefusal || this.saved.verdict === 'failed';
		if (outcomeUnknown) this.become(hasFailed ? 'rejected' : 'unconfirmed');
		else this.become(hasFailed ? 'refused' : 'unsent');
		// The body of a batch is not kept, but each of its items has lost its answer.
		if (failure.outcomeUnknown && this.request) this.saved.unanswered ??= [];
		this.saved.mayRenewKey = !outcomeUnknown && (this.saved.mayRenewKey || isBodyRefused(failure));
		return failure.with({ outcomeUnknown });
	}

	/**
	 * Takes the next key where the API only answered from its memory of a refusal. A key is given up
	 * no sooner, so that a retry which has lost this state still finds its way to the one in use.
	 */
	renewKey(failure: Failure): boolean {
		const isRemembered = isKeyReused(failure) ? this.saved.mayRenewKey : failure.isReplay;
		if (!isRemembered || this.saved.usersKey || this.mayBeStored || failure.outcomeUnknown)
			return false;
		Object.assign(this.saved, { refusals: (this.saved.refusals ?? 0) + 1, mayRenewKey: false });
		this.become('unsent');
		return true;
	}

	/** The API knows the key with another body. That means "written" where the body was this item's. */
	meetReusedKey(): Failure | undefined {
		const failure = this.saved.usersKey ? this.doubtOfUsersKey() : this.rememberedFailure();
		if (!failure) this.confirm();
		return failure;
	}

	private get keyed(): KeyedWrite {
		return { key: this.key, values: this.saved.values ?? '', place: this.saved.place };
	}

	private rememberedFailure(): Failure | undefined {
		return this.saved.verdict === 'failed' ? earlierTryFailed() : undefined;
	}

	/** Any row may have had a user's key, so only a note of the API's answer shows that this one did. */
	private doubtOfUsersKey(): Failure | undefined {
		const { keyUsedFor, usersKey } = this;
		if (keyUsedFor === 'this row' || keyUsedFor === 'fresh copy') return undefined;
		if (usersKey?.earlierItem !== undefined) return keyOfEarlierItem(usersKey.earlierItem);
		if (keyUsedFor === 'another row') return keyOfEarlierRun();
		return this.rememberedFailure() ?? keyOfEarlierRun().with({ outcomeUnknown: this.mayBeStored });
	}

	private async sendUnlessNoted<Body>(
		request: Request<Body>,
		own: OwnBody,
	): Promise<ApiResponse<Body> | Failure> {
		const { usersKey } = this;
		this.keyUsedFor = (await usersKey?.use(this.keyed)) ?? 'unknown';
		// The notes answer for the API, which would store the row if it had forgotten the key.
		if (this.keyUsedFor === 'this row' || this.keyUsedFor === 'another row') {
			return keyOfEarlierRun().with({ code: KEY_REUSED });
		}
		const response = await sendUntilRecognized(this.saved, request, own);
		if (!usersKey || this.keyUsedFor !== 'unknown') return response;
		if (!(response instanceof Failure)) await usersKey.noteStored(this.keyed);
		// Another run may have stored it meanwhile.
		else if (isKeyReused(response)) this.keyUsedFor = await usersKey.use(this.keyed);
		return response;
	}

	private become(state: WriteState): void {
		Object.assign(this.saved, SAVED_STATES[state]);
	}
}
