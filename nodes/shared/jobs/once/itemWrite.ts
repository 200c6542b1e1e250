import type { IDataObject } from 'n8n-workflow';

import { digest } from '../../api/digest';
import { Failure } from '../../api/failure';
import type { SavedWrite } from './saved';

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
	constructor(
		private readonly saved: SavedWrite,
		/** A hash of the item's values in this try. */
		private readonly values: string,
		private readonly target: string[],
		/** With the first item of the node run to have it, if that is another. */
		private readonly usersKey?: { key: string; earlierItem?: number },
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

	/** The API knows the key with another body. That means "written" unless this run knows better. */
	meetReusedKey(): Failure | undefined {
		const earlierItem = this.usersKey?.earlierItem;
		if (earlierItem !== undefined) {
			return new Failure(
				`Item ${earlierItem + 1} has the same 'Idempotency Key', so this different item was not written`,
				'Give each row a value of its own, or remove the option.',
			);
		}
		if (this.state === 'refused' || this.state === 'rejected') return earlierTryFailed();
		this.confirm();
		return undefined;
	}

	private become(state: WriteState): void {
		Object.assign(this.saved, SAVED_STATES[state]);
	}
}
