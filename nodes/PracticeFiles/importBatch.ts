import { Failure } from '../shared/api/failure';
import { options } from '../shared/fields/common';
import { field, fields } from '../shared/fields/field';
import { maxWaitSeconds } from '../shared/fields/files';
import { byIdOnly } from '../shared/fields/locators';
import { API } from '../shared/model/api';
import { importItems } from '../shared/model/importBatch';
import { asSent } from '../shared/model/shape';
import { importOutcome, waitForImport } from '../shared/routing/imports';
import type { CallOf, Outcome } from '../shared/routing/operation';
import { operation } from '../shared/routing/operation';
import { getOne } from '../shared/routing/reads';
import { resource } from '../shared/routing/resource';

const importBatchId = field({
	displayName: 'Import Batch',
	name: 'importBatchId',
	type: 'resourceLocator',
	default: { mode: 'id', value: '' },
	required: true,
	description: "The 'remote_file_import_batch_id' that an upload gave",
	...byIdOnly,
});

const waitFields = fields(importBatchId, options(maxWaitSeconds));

async function waitForItems(call: CallOf<typeof waitFields>): Promise<Outcome[]> {
	const batch = await waitForImport(call, call.values.import_batch_id);
	const items = importItems(batch);
	if (!batch.items?.length) {
		const outcome = await importOutcome(call, batch, items[0] ?? {});
		return [outcome instanceof Failure ? outcome : { json: asSent(batch) }];
	}

	const outcomes: Outcome[] = [];
	for (const [index, item] of items.entries()) {
		const outcome = await importOutcome(call, batch, item);
		// All of them belong to one input item, so a failure has to say which file it is about.
		const place = `File ${(item.position ?? index) + 1} of ${items.length}`;
		outcomes.push(
			outcome instanceof Failure
				? outcome.with({ message: `${place}: ${outcome.message}` })
				: outcome,
		);
	}
	return outcomes;
}

export const importBatch = resource('importBatch', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get an import batch',
			description:
				'See how far the import of uploaded files has got. Needs the import batch ID that the upload gave.',
			routing: getOne({ endpoint: API.importBatches.get, fields: [importBatchId] }),
		},
		{
			name: 'Wait',
			value: 'wait',
			action: 'Wait for an import batch',
			description:
				'Wait until an import ends, and get each file as its record or its failure. Needs the import batch ID that the upload gave.',
			routing: operation({
				endpoint: API.importBatches.get,
				fields: waitFields,
				run: waitForItems,
			}),
		},
	],
	default: 'get',
});
