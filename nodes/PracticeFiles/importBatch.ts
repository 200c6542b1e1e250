import { Failure } from '../shared/api/failure';
import { isImportFinished } from '../shared/api/importBatches';
import { recordsOf } from '../shared/api/json';
import { options } from '../shared/fields/common';
import { forOperations } from '../shared/fields/field';
import { maxWaitSeconds } from '../shared/fields/files';
import { idMode } from '../shared/fields/locators';
import type { Call } from '../shared/routing/call';
import { importItems, importOutcome, watch } from '../shared/routing/jobs';
import type { Outcome, Resource } from '../shared/routing/operation';
import { getOne } from '../shared/routing/reads';

async function waitForItems(call: Call): Promise<Outcome[]> {
	const batch = await watch(call, call.path, isImportFinished);
	const items = importItems(batch);
	if (recordsOf(batch.items).length === 0) {
		const outcome = await importOutcome(call, batch, items[0] ?? {});
		return [outcome instanceof Failure ? outcome : { json: batch }];
	}

	const outcomes: Outcome[] = [];
	for (const [index, item] of items.entries()) {
		const outcome = await importOutcome(call, batch, item);
		// All of them belong to one input item, so a failure has to say which file it is about.
		const place = `File ${Number(item.position ?? index) + 1} of ${items.length}`;
		outcomes.push(
			outcome instanceof Failure
				? outcome.with({ message: `${place}: ${outcome.message}` })
				: outcome,
		);
	}
	return outcomes;
}

const oneBatch = {
	path: '/v1/remote_file_import_batches/:import_batch_id',
	grade: 'specified',
} as const;

export const importBatch: Resource = {
	name: 'importBatch',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get an import batch',
				description: 'See how far the import of uploaded files has got',
				routing: getOne(oneBatch),
			},
			{
				name: 'Wait',
				value: 'wait',
				action: 'Wait for an import batch',
				description: 'Wait until an import ends, and get each file as its record or its failure',
				routing: getOne({ ...oneBatch, run: waitForItems }),
			},
		],
		default: 'get',
	},
	fields: [
		{
			displayName: 'Import Batch',
			name: 'importBatchId',
			type: 'resourceLocator',
			default: { mode: 'id', value: '' },
			required: true,
			description: "The 'remote_file_import_batch_id' that an upload gave",
			modes: [idMode],
		},
		...forOperations(['wait'], options(maxWaitSeconds)),
	],
};
