import { Failure, settle } from '../../api/failure';
import { digest } from '../../values/digest';
import type { Call } from '../call';
import { ItemWrite } from './itemWrite';
import type { SavedWrite } from './saved';

export type Stored = 'created' | 'updated';

// A type alias, since only that fits n8n's `IDataObject`.
type SavedParts = {
	/** The requests that have not gone through, by name. */
	unfinished: Record<string, SavedWrite>;
	/** For each record that went in a batch, the name of that request. */
	batches: Record<string, string>;
	/** For each row that a try stored or may have, what it did. */
	outcomes: Record<string, Stored>;
	/** The writes that are kept even once they have gone through, by name. */
	lasting?: Record<string, SavedWrite>;
	/** What a retry could no longer find out, such as where a visit was before it moved. */
	notes?: Record<string, string>;
};

/** Tells one record of an input item from its others, and holds nothing readable. */
export function partName(...content: unknown[]): string {
	return digest(...content).slice(0, 16);
}

/**
 * The many writes of one input item. A key is made from the item's own and the names of the records
 * in the request. So a retry that plans afresh comes to the same keys, and a changed record does not.
 */
export class WriteParts {
	private readonly saved: SavedParts;

	constructor(private readonly whole: ItemWrite) {
		this.saved =
			(whole.choice as SavedParts) ??
			whole.noteChoice({ unfinished: {}, batches: {}, outcomes: {} });
	}

	/** Such a job looks its records up first, so it goes on where the ledger cannot tell a retry. */
	static async of({ ledger, item, operation, values, write }: Call<object>): Promise<WriteParts> {
		const intent = { endpoint: operation.endpoint, values };
		const whole = await settle(async () => await ledger.open(item.index, intent));
		if (whole instanceof Failure && whole.kind !== 'refused') throw whole;
		return new WriteParts(whole instanceof Failure ? write : whole);
	}

	/** The request in which an earlier try sent this record with others. */
	batchOf(record: string): string | undefined {
		return this.saved.batches[record];
	}

	/** Runs `sending` with the write of the request that holds these records. */
	async send<T>(
		{ records, isBatch }: { records: string[]; isBatch?: boolean },
		sending: (write: ItemWrite) => Promise<T>,
	): Promise<T> {
		const { unfinished, batches } = this.saved;
		const name = this.batchOf(records[0] ?? '') ?? partName(records);
		const saved = (unfinished[name] ??= { identity: [this.whole.key, name] });
		const write = new ItemWrite(saved, '', []);
		try {
			return await sending(write);
		} finally {
			if (isBatch && write.mayBeStored) for (const record of records) batches[record] = name;
			// The API answers for a written one by its key, and an untouched one has no past.
			const isUntouched = write.state === 'unsent' && !saved.refusals;
			if (write.state === 'written' || isUntouched) Reflect.deleteProperty(unfinished, name);
		}
	}

	/** A write that keeps the API's answer, so that a retry can output it again. */
	lastingWrite(name: string): ItemWrite {
		const saved = ((this.saved.lasting ??= {})[name] ??= { identity: [this.whole.key, name] });
		return new ItemWrite(saved, '', []);
	}

	/** Whether the API has, or may have, carried out any of the lasting writes. */
	get mayBeStored(): boolean {
		return Object.values(this.saved.lasting ?? {}).some(({ sent }) => sent);
	}

	get notes(): Record<string, string> {
		return (this.saved.notes ??= {});
	}

	noteOutcome(row: string, outcome: Stored): void {
		this.saved.outcomes[row] = outcome;
	}

	outcomeOf(row: string): Stored | undefined {
		return this.saved.outcomes[row];
	}

	/** The API took the record's batch without it, so that batch's key does not stand for it. */
	leaveOut(record: string): void {
		Reflect.deleteProperty(this.saved.batches, record);
	}
}
