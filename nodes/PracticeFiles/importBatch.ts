import { fetchRecord, getOne } from '../shared/actions/get';
import { operation } from '../shared/actions/operation';
import { resource } from '../shared/actions/resource';
import { Failure } from '../shared/api/failure';
import { options } from '../shared/fields/common';
import { field, fields } from '../shared/fields/field';
import { maxWaitSeconds } from '../shared/fields/files';
import { byIdOnly } from '../shared/fields/locators';
import type { CallOf, Outcome } from '../shared/jobs/call';
import { importedId } from '../shared/jobs/importBatches/outcomes';
import { readImported } from '../shared/jobs/importBatches/records';
import { readUntil } from '../shared/jobs/readUntil';
import { API } from '../shared/model/api';
import { importItems, isImportFinished } from '../shared/model/importBatch';
import { asSent } from '../shared/model/shape';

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
	const batch = await readUntil(
		call,
		async () => await fetchRecord(call, API.importBatches.get),
		isImportFinished,
	);
	const files = importItems(batch).map((item) => ({ item, id: importedId(call, batch, item) }));
	const records = await readImported(
		files.flatMap(({ item, id }) =>
			typeof id === 'string' ? { call, batch, id, type: item.created_resource_type } : [],
		),
	);

	return files.map(({ item, id }, index) => {
		if (!batch.items?.length) return id instanceof Failure ? id : { json: asSent(batch) };
		if (!(id instanceof Failure)) return { json: asSent(records.get(id ?? '') ?? item) };
		// All of them belong to one input item, so a failure has to say which file it is about.
		const place = `File ${(item.position ?? index) + 1} of ${files.length}`;
		return id.with({ message: `${place}: ${id.message}` });
	});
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
