import type { IExecuteFunctions } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { hostCoordination } from '../../coordination';
import { digest } from '../../values/digest';

// n8n keeps a list of processed items for each node in its database, where every run and every
// worker finds it. It can be read only by adding to it, so a question adds its entries and takes
// them out again. Each goes in with a mark, so that one left behind by a crash proves nothing.

/** Four for each of a node's last 10,000 keyed rows. */
const LIST = { mode: 'entries', maxEntries: 40_000 } as const;

function markOf(note: string): string {
	return digest(note, 'only asked');
}

/** Hashes that stand for what the API has confirmed. Where n8n fails, nothing is noted or found. */
export class KeyNotes {
	constructor(private readonly context: IExecuteFunctions) {}

	/** Whether each is noted. */
	async has(notes: string[]): Promise<boolean[]> {
		const { helpers } = this.context;
		const added = await this.inTurn(async () => {
			const entries = notes.flatMap((note) => [note, markOf(note)]);
			const answer = await helpers.checkProcessedAndRecord(entries, 'node', LIST);
			await helpers.removeProcessed(answer.new, 'node', LIST);
			return answer.new;
		});
		if (added instanceof Failure) return [];
		return notes.map((note) => !added.includes(note) && added.includes(markOf(note)));
	}

	async add(notes: string[]): Promise<void> {
		const { helpers } = this.context;
		await this.inTurn(async () => {
			const { processed } = await helpers.checkProcessedAndRecord(notes, 'node', LIST);
			if (processed.length > 0) await helpers.removeProcessed(notes.map(markOf), 'node', LIST);
		});
	}

	async remove(notes: string[]): Promise<void> {
		await this.inTurn(async () => await this.context.helpers.removeProcessed(notes, 'node', LIST));
	}

	/** n8n rewrites the list whole, with no lock of its own. */
	private async inTurn<T>(change: () => Promise<T>): Promise<T | Failure> {
		const name = `key notes ${this.context.getWorkflow().id} ${this.context.getNode().id}`;
		return await settle(async () => {
			const lease = await hostCoordination().lock.acquire([name]);
			return await change().finally(async () => await lease.release());
		});
	}
}
