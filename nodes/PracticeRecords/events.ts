import { DAY_MS } from '../shared/api/windows';
import { filters, simplify } from '../shared/fields/common';
import { mayBeAbnormal } from '../shared/model/abnormal';
import { API } from '../shared/model/api';
import type { Letter, TestResult } from '../shared/model/records/documents';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import type { ListedPlan } from '../shared/triggers/sources/listed';
import { listed, listSince } from '../shared/triggers/sources/listed';
import type { PolledRecord } from '../shared/triggers/sources/source';
import { sweep } from '../shared/triggers/sources/sweep';
import { startFrom, triggerOptions } from '../shared/triggers/fields';
import { created, happens } from '../shared/triggers/rules/happens';
import { timeOf } from '../shared/triggers/time';
import { simplifyTestResult } from './testResult';

/** A culture or a biopsy can be pending for weeks. */
const slowResults: ListedPlan<TestResult> = {
	name: 'slow',
	priority: 'routine',
	everyMinutes: 6 * 60,
	startsRested: true,
	lists: ({ now }) => listSince(API.testResults.list, 60 * DAY_MS)({ now, from: now }),
};

export const testResultCreated = triggerEvent({
	name: 'testResultCreated',
	fields: [
		simplify,
		filters({
			displayName: 'Only With an Abnormal Item',
			name: 'onlyAbnormal',
			type: 'boolean',
			default: true,
			description:
				'Whether to leave out results that are known to be normal. One that cannot be judged, such as a file, fires. A pending item is watched for 60 days.',
		}),
		triggerOptions(startFrom),
	],
	subscribe: (settings): Subscription<TestResult> => ({
		// A slow import may show a result late, and a pending item may be marked abnormal later.
		source: listed(
			API.testResults.list,
			{ name: 'new', priority: 'live', lists: listSince(API.testResults.list) },
			{
				name: 'late',
				priority: 'due',
				everyMinutes: 15,
				lists: listSince(API.testResults.list, 6 * DAY_MS),
			},
			...(settings.onlyAbnormal ? [slowResults] : []),
		),
		rule: happens((result) => ({
			at: timeOf(result.created_at),
			isAwaited: settings.onlyAbnormal === true && !mayBeAbnormal(result),
		})),
		simplify: simplifyTestResult,
	}),
});

export const letterCreated = triggerEvent({
	name: 'letterCreated',
	fields: [
		{
			displayName:
				'The API cannot list only new letters. Polling each minute, expect a delay of up to 3 minutes where it lists them in order of creation, and otherwise a minute for every 3,000 letters, or more beside other triggers. The first reading takes that long too.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		triggerOptions(startFrom),
	],
	subscribe: (): Subscription<Letter> => ({
		source: sweep({ request: { endpoint: API.letters.list } }),
		rule: created(),
	}),
});

export const noteCreated = triggerEvent({
	name: 'noteCreated',
	fields: [
		{
			displayName:
				'The API cannot list only new notes. Polling each minute, expect a delay of up to 3 minutes where it lists them in order of creation, and otherwise a minute for every 3,000 notes, or more beside other triggers. The first reading takes that long too.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		triggerOptions(startFrom),
	],
	subscribe: (): Subscription<PolledRecord> => ({
		source: sweep({ request: { endpoint: API.notes.list } }),
		rule: created(),
	}),
});
