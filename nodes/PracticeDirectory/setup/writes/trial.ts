import { randomUUID } from 'node:crypto';

import type { ApiClient, ApiRequest, ApiResponse } from '../../../shared/api/client';
import { Failure, settle } from '../../../shared/api/failure';
import { readLists } from '../../../shared/api/pages';
import { canceled } from '../../../shared/api/waiting';
import { API } from '../../../shared/model/api';
import type { Endpoint } from '../../../shared/model/endpoint';
import type { Patient } from '../../../shared/model/records/people';
import { likelyScope } from '../../../shared/model/scopes';
import type { Check } from '../assumptions';
import { ASSUMPTIONS } from '../assumptions';
import type { Finding, Verdict } from '../finding';
import { checked, listOf } from '../finding';
import { subjectOf } from '../needs';
import type { Samples } from '../reads/samples';
import { judgeName } from '../reads/scopes';

/** Tells staff where a record came from. */
export const MARK = 'Setup check from n8n';

/** The name of the item that says what was left behind. */
export const REMAINS = 'Test Patient';

interface Setting {
	/** It is not stopped with the execution, so that what was begun can be undone. */
	api: ApiClient;
	signal?: AbortSignal;
	samples: Samples;
	patient: Patient;
	scopes?: string[] | null;
}

/**
 * The writes for one test patient, with what they found and left. They go straight to the client,
 * since the guards and keys of `jobs/` would hide what the API itself does.
 */
export class Trial {
	readonly findings: Finding[] = [];
	private readonly left = new Map<string, number>();
	private readonly notUndone: string[] = [];

	constructor(readonly setting: Setting) {}

	get patientId(): string {
		return this.setting.patient.id;
	}

	async check(check: Check, judge: () => Verdict | Promise<Verdict>): Promise<void> {
		this.findings.push(await checked(check, judge));
	}

	async checkWritten(
		name: string,
		endpoint: Endpoint,
		judge: () => Promise<Verdict>,
	): Promise<void> {
		this.findings.push(await checked(ASSUMPTIONS.written, judge, subjectOf(name, endpoint)));
	}

	async read<R>(request: ApiRequest<R>): Promise<R> {
		return (await this.setting.api.send(request)).body;
	}

	/** How many emails and texts the patient has had. */
	async messages(): Promise<number | Failure> {
		const request = { endpoint: API.transmissions.list, query: { patient_id: this.patientId } };
		return await settle(async () => (await readLists(this.setting.api, [request], 1000)).length);
	}

	/** Nothing is begun that the client may not undo. */
	needToUndo(endpoint: Endpoint): void {
		if (judgeName(likelyScope(endpoint), this.setting.scopes).result !== 'fail') return;
		throw new Failure('The client could not undo this write', '', { status: 403 });
	}

	/** What it `leaves` cannot be removed. What is `stray` stays only if the answer is lost. */
	async write<R>(
		request: ApiRequest<R>,
		{ leaves, stray = leaves }: { leaves?: string; stray?: string } = {},
	): Promise<ApiResponse<R>> {
		if (this.setting.signal?.aborted) throw canceled();
		const response = await settle(async () => await this.send(request));
		if (response instanceof Failure) {
			if (stray && response.outcomeUnknown)
				this.askToUndo(`look for a stray ${stray}, whose write got no answer`);
			throw response;
		}
		if (leaves && !response.isReplay) this.leave(leaves);
		return response;
	}

	leave(what: string): void {
		this.left.set(what, (this.left.get(what) ?? 0) + 1);
	}

	/** @param otherwise What the user must then do by hand. */
	async undo<R>(request: ApiRequest<R>, otherwise: string): Promise<R | undefined> {
		const response = await settle(async () => await this.send(request));
		if (!(response instanceof Failure)) return response.body;
		this.notUndone.push(otherwise);
		return undefined;
	}

	askToUndo(what: string): void {
		this.notUndone.push(what);
	}

	get remains(): Finding {
		const left = [...this.left].map(([what, count]) => `${what} (${count})`);
		const sentences = [
			left.length > 0 ? `Left behind: ${listOf(left)}.` : 'Nothing was left behind.',
			this.notUndone.length > 0
				? `Not all could be undone. In the practice software, ${listOf(new Set(this.notUndone))}.`
				: 'Every booking is canceled, every copy is inactive, and the details are as they were.',
		];
		const result = this.notUndone.length > 0 ? 'fail' : 'pass';
		return {
			check: REMAINS,
			result,
			advice: sentences.join(' '),
			affects: "The test patient's record",
		};
	}

	private async send<R>(request: ApiRequest<R>): Promise<ApiResponse<R>> {
		const idempotencyKey = request.endpoint.method === 'DELETE' ? undefined : randomUUID();
		return await this.setting.api.send({ idempotencyKey, ...request });
	}
}
