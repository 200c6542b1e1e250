import { Failure } from '../shared/api/failure';
import { filters } from '../shared/fields/common';
import { firstFailedItem } from '../shared/model/importBatch';
import { asSent } from '../shared/model/shape';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { triggerOptions } from '../shared/triggers/fields';
import type { Rule } from '../shared/triggers/rules/rule';
import { isHistory } from '../shared/triggers/rules/rule';
import { parseIds } from '../shared/values/ids';
import type { BatchPlan, FinishedBatch } from './batchSource';
import { finishedBatches } from './batchSource';

function planOf(chosenIds: string[] = [], onlyChosenBatches = false): BatchPlan {
	if (chosenIds.length > 0 || !onlyChosenBatches)
		return { chosenIds, discovers: !onlyChosenBatches };
	throw new Failure(
		"'Import Batch IDs' is empty",
		"Give at least one ID, or switch off 'Watch Only These IDs'.",
	);
}

const finishes: Rule<FinishedBatch> = {
	judge(record, situation) {
		const { id, finishedAt: at } = record;
		const counts = situation.isWanted && !isHistory(at, situation);
		return counts ? { hits: [{ record, at, identity: [id] }] } : {};
	},
	example: (record) => ({ record, at: record.finishedAt }),
};

export const importBatchFinished = triggerEvent({
	name: 'importBatchFinished',
	fields: [
		{
			displayName:
				"Batches cannot be listed. This watches those of new test results, and those that this package's nodes started in this n8n with the same client.",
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
	subscribe: (settings): Subscription<FinishedBatch> => ({
		source: finishedBatches(planOf(settings.importBatchIds, settings.onlyChosenBatches)),
		rule: finishes,
		matches: ({ batch }) => !settings.onlyWithFailures || firstFailedItem(batch) !== undefined,
		json: ({ id, batch }) => ({
			...asSent(batch),
			id,
			has_failed_item: firstFailedItem(batch) !== undefined,
		}),
	}),
});
