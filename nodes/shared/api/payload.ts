import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from './failure';

/** A function is called when the request's turn has come, for a body that a wait would make stale. */
export type Body = IDataObject | (() => Promise<IDataObject>);

/** A request's body as bytes. Every try that the API may have acted on carries the same ones. */
export class Payload {
	private bytes?: Buffer;
	private tries = 0;

	constructor(private readonly body?: Body) {}

	/** Taking it may send requests of its own. */
	get isUnmade(): boolean {
		return typeof this.body === 'function' && !this.bytes;
	}

	async take(): Promise<Buffer | undefined> {
		const { body } = this;
		if (!body) return undefined;
		this.bytes ??= Buffer.from(
			JSON.stringify(typeof body === 'function' ? await made(body) : body),
		);
		this.tries++;
		return this.bytes;
	}

	/** The API turned the last try away unread. */
	giveBack(): void {
		if (--this.tries === 0) this.bytes = undefined;
	}
}

async function made(make: () => Promise<IDataObject>): Promise<IDataObject> {
	const body = await settle(make);
	if (!(body instanceof Failure)) return body;
	// Its own requests have had their retries, and this one was not sent.
	const isPassing = body.kind === 'unavailable' || body.kind === 'throttled';
	throw body.with({ kind: isPassing ? 'refused' : body.kind, outcomeUnknown: false });
}
