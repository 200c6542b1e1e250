import { recordsOf } from '../shared/api/json';
import { DAY_MS } from '../shared/api/windows';
import { filters, simplify } from '../shared/fields/common';
import type { TriggerEvent } from '../shared/polling/event';
import { triggerOptions } from '../shared/polling/fields';
import { created } from '../shared/polling/rules';
import { TEST_RESULTS } from '../shared/polling/sources/importBatches';
import { listed, listSince } from '../shared/polling/sources/lists';
import { simplifyTestResult } from './testResult';

export const testResultCreated: TriggerEvent = {
	name: 'testResultCreated',
	fields: [
		simplify,
		filters({
			displayName: 'Only With an Abnormal Item',
			name: 'onlyAbnormal',
			type: 'boolean',
			default: true,
			description:
				'Whether to fire only for results with an item marked abnormal, at once or within 6 days',
		}),
		triggerOptions(),
	],
	watch: (settings) => ({
		// A slow import may show a result late, and a pending item may be marked abnormal later.
		source: listed(
			{ name: 'new', lists: listSince(TEST_RESULTS, 'created_since') },
			{
				name: 'late',
				everyMinutes: 15,
				lists: listSince(TEST_RESULTS, 'created_since', 6 * DAY_MS),
			},
		),
		rule: created,
		matches: ({ test_result_items }) =>
			!settings.onlyAbnormal ||
			recordsOf(test_result_items).some(({ is_abnormal }) => is_abnormal === true),
		simplify: simplifyTestResult,
	}),
};
