import type { INodeExecutionData } from 'n8n-workflow';

import { DAY_MS } from '../api/windows';
import type { Choices } from './event';
import type { Connection } from './feeds/connection';
import { Feed } from './feeds/feed';
import { Reader } from './feeds/reader';
import type { PolledRecord, Show } from './feeds/source';
import { stateVault } from './feeds/stateVault';
import type { Found } from './items';
import { lookUpFor, toItem } from './items';

const LOOK_BACK_MS = 30 * DAY_MS;
const RECENT_MS = 2 * DAY_MS;

/** "Fetch test event": the latest matching record that one poll's requests find. Nothing is kept. */
export async function sample(
	choices: Choices,
	connection: Connection,
): Promise<INodeExecutionData[]> {
	const setup = choices.setUp(await choices.lookUpNames(connection.sender()));
	const { subscription } = setup;
	const { source, rule } = { ...subscription, ...subscription.sample };
	const found: Found[] = [];
	const show: Show<PolledRecord> = (records, { at }) => {
		for (const record of records) {
			const hit = record.id && (subscription.matches?.(record) ?? true) && rule.example(record, at);
			// With the real event's id, a trial run's idempotency key would suppress the real write.
			if (hit) found.push({ hit: { ...hit, identity: ['test', record.id] } });
		}
	};

	const reader = new Reader(connection, new Feed(source.feed), [], setup.maxRequests);
	const since = connection.now() - LOOK_BACK_MS;
	const lanes = await source
		.follow({ since, vault: stateVault(connection.account) })
		.lanes(reader, show);
	await reader.run(lanes, 0, () => found.some(({ hit }) => hit.at > connection.now() - RECENT_MS));

	const latest = found.sort((a, b) => b.hit.at - a.hit.at).slice(0, 1);
	if (latest.length === 0 && reader.failure) throw reader.failure;
	const { failure } = await lookUpFor(latest, subscription.lookUp, connection);
	if (failure) throw failure;
	return latest.map((each) => ({ json: { ...toItem(setup, each).json, is_test: true } }));
}
