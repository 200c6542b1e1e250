import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../shared/api/failure';
import { recordsOf } from '../shared/api/json';
import { filters } from '../shared/fields/common';
import type { TriggerEvent } from '../shared/polling/event';
import { triggerOptions } from '../shared/polling/fields';
import type { BatchPlan } from '../shared/polling/sources/importBatches';
import { batchFinishes, importBatches } from '../shared/polling/sources/importBatches';
import { parseIds } from '../shared/values/ids';

/** Where a batch's items and counts disagree, the items win. */
function hasFailure(batch: IDataObject): boolean {
	const items = recordsOf(batch.items);
	if (items.length === 0) return Number(batch.failed_count) > 0;
	return items.some(({ status }) => status === 'failed');
}

function planOf({ importBatchIds = [], onlyChosenBatches }: IDataObject): BatchPlan {
	const chosenIds = importBatchIds as string[];
	if (chosenIds.length > 0 || !onlyChosenBatches)
		return { chosenIds, discovers: !onlyChosenBatches };
	throw new Failure(
		"'Import Batch IDs' is empty",
		"Give at least one ID, or switch off 'Watch Only These IDs'.",
	);
}

export const importBatchFinished: TriggerEvent = {
	name: 'importBatchFinished',
	fields: [
		{
			displayName:
				"Batches cannot be listed. This watches those of new test results, and those that this package's nodes started in this n8n process with the same client. In queue mode uploads run elsewhere, so there the upload's own 'Wait Until Finished' is the only way to hear of every batch.",
			name: 'coverageNotice',
			type: 'notice',
			default: '',
		},
		filters({
			displayName: 'Only With a Failed File',
			name: 'onlyWithFailures',
			type: 'boolean',
			default: true,
			description: 'Whether to leave out batches in which every file was imported',
		}),
		triggerOptions(
			{
				displayName: 'Import Batch IDs',
				name: 'importBatchIds',
				type: 'string',
				default: '',
				placeholder: 'e.g. 3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b',
				description: 'More batches to watch, separated by commas',
				wire: { parse: parseIds },
			},
			{
				displayName: 'Watch Only These IDs',
				name: 'onlyChosenBatches',
				type: 'boolean',
				default: false,
				description: 'Whether to look for no other batches. Test results are then not read.',
			},
		),
	],
	watch: (settings) => ({
		source: importBatches(planOf(settings)),
		rule: batchFinishes,
		matches: (batch) => !settings.onlyWithFailures || hasFailure(batch),
		extras: ({ record }) => ({ has_failed_item: hasFailure(record) }),
	}),
};
