import type { INodePropertyRouting } from 'n8n-workflow';

import type { Field } from '../fields/field';
import type { Batching, RecordKey } from '../jobs/batches';
import { writeBatch } from '../jobs/batches';
import type { CallOf } from '../jobs/call';
import type { OneWrite } from '../jobs/oneWrite';
import { deleteRecords, writeOne } from '../jobs/oneWrite';
import type { Endpoint, PathIds } from '../model/endpoint';
import type { ApiRecord } from '../model/records/common';
import type { CreatedMany } from '../model/records/documents';
import type { Declaration } from './operation';
import { operation } from './operation';

type BatchRecord<Key extends RecordKey> = NonNullable<
	NonNullable<CreatedMany['items']>[number][Key]
>;

/** A POST or a PATCH for each item. */
export function write<const F extends Field[], R extends ApiRecord>(
	declared: Declaration<F, R> &
		OneWrite<CallOf<NoInfer<F>>, NoInfer<R>> & { endpoint: Endpoint<R> },
): INodePropertyRouting {
	return operation<F, R>({ ...declared, run: async (call) => [await writeOne(call, declared)] });
}

/** A POST for up to 100 items at a time. */
export function createMany<const F extends Field[], Key extends RecordKey>(
	declared: Declaration<F, BatchRecord<Key>> & Batching<CallOf<NoInfer<F>>, Key>,
): INodePropertyRouting {
	return operation<F, BatchRecord<Key>>({
		...declared,
		run: async (call) => await writeBatch([call], declared),
		runTogether: async (calls) => await writeBatch(calls as Array<CallOf<F>>, declared),
	});
}

/** A DELETE of the record that the fields name, or of each that `find` gives. */
export function remove<const F extends Field[]>(
	declared: Declaration<F, never> & {
		endpoint: Endpoint;
		find?: (call: CallOf<NoInfer<F>>) => Promise<PathIds[]>;
	},
): INodePropertyRouting {
	return operation<F, never>({
		...declared,
		run: async (call) => await deleteRecords(call, declared.find),
	});
}
