import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import { digest } from '../../values/digest';
import { keyOfEarlierItem, keyOfEarlierRun, mayBeRetry } from './refusals';
import type { SavedWrite } from './saved';
import type { KeyUse, UsersKey } from './usersKeys';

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

const BODY_REFUSALS = [400, 404, 409, 413, 422];

export function isBodyRefused({ kind, status = 0 }: Failure): boolean {
	return kind === 'refused' && BODY_REFUSALS.includes(status);
}

export function isKeyReused({ code }: Failure): boolean {
	return code === 'idempotency_key_reused';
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
	private keyUsedFor: KeyUse['usedFor'] = 'unknown';

	constructor(
		private readonly saved: SavedWrite,
		/** A hash of the item's values in this try. */
		private readonly values: string,
		private readonly target: string[],
		private readonly usersKey?: UsersKey,
	) {
		if (!this.isAnswered) saved.values = values;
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
		const { leader, identity, refusals = 0, repeats } = this.saved;
		const key = this.usersKey?.key ?? digest(...(leader ?? identity), refusals, ...this.target);
		return repeats ? digest(key, repeats) : key;
	}

	/** The same for all the items that an earlier try sent in one request. */
	get request(): string | undefined {
		return this.saved.leader?.join();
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
		request: () => Promise<ApiResponse<Body>>,
	): Promise<ApiResponse<Body> | Failure> {
		const use = await this.usersKey?.noteUse(this.key);
		this.keyUsedFor = use?.usedFor ?? 'unknown';
		const response = await settle(request);
		if (!(response instanceof Failure)) {
			return this.saved.mayShareKey && response.isReplay ? mayBeRetry() : response;
		}
		const isReused = isKeyReused(response);
		if (isReused || this.keyUsedFor === 'another row' || !response.outcomeUnknown)
			await use?.undo();
		return this.saved.mayShareKey && isReused && !this.saved.mayRenewKey ? mayBeRetry() : response;
	}

	confirm(reply?: Reply): void {
		this.become('written');
		this.saved.reply ??= reply;
	}

	/** The API took the request, and then said that this item failed. */
	reject(): void {
		this.become('rejected');
	}

	/** What it stored may have been overwritten since, so it is due again, under a new key. */
	repeat(): void {
		const repeats = (this.saved.repeats ?? 0) + 1;
		Object.assign(this.saved, { repeats, values: this.values, reply: undefined });
		this.become('unsent');
	}

	/** Notes a failed try, and says whether this or any earlier try may have been carried out. */
	fail(failure: Failure): Failure {
		const outcomeUnknown = failure.outcomeUnknown || failure.kind === 'bug' || this.mayBeStored;
		const isRefusal = failure.kind === 'refused' && failure.status !== undefined;
		const hasFailed = isRefusal || this.saved.verdict === 'failed';
		if (outcomeUnknown) this.become(hasFailed ? 'rejected' : 'unconfirmed');
		else this.become(hasFailed ? 'refused' : 'unsent');
		this.saved.mayRenewKey = !outcomeUnknown && (this.saved.mayRenewKey || isBodyRefused(failure));
		return failure.with({ outcomeUnknown });
	}

	/**
	 * Takes the next key where the API only answered from its memory of a refusal. A key is given up
	 * no sooner, so that a retry which has lost this state still finds its way to the one in use.
	 */
	renewKey(failure: Failure): boolean {
		const isRemembered = isKeyReused(failure) ? this.saved.mayRenewKey : failure.isReplay;
		if (!isRemembered || this.usersKey || this.mayBeStored || failure.outcomeUnknown) return false;
		Object.assign(this.saved, { refusals: (this.saved.refusals ?? 0) + 1, mayRenewKey: false });
		this.become('unsent');
		return true;
	}

	/** The API knows the key with another body. That means "written" where the body was this item's. */
	meetReusedKey(): Failure | undefined {
		const { usersKey, keyUsedFor, state } = this;
		const mayBeAnothers = usersKey && keyUsedFor !== 'this row';
		if (mayBeAnothers && usersKey.earlierItem !== undefined) {
			return keyOfEarlierItem(usersKey.earlierItem);
		}
		if (mayBeAnothers && (keyUsedFor === 'another row' || state === 'unsent')) {
			return keyOfEarlierRun();
		}
		if (state === 'refused' || state === 'rejected') return earlierTryFailed();
		this.confirm();
		return undefined;
	}

	private become(state: WriteState): void {
		Object.assign(this.saved, SAVED_STATES[state]);
	}
}
