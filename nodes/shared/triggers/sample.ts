import type { INodeExecutionData } from 'n8n-workflow';

import { DAY_MS } from '../api/windows';
import type { Choices } from './event';
import type { Connection } from './feeds/connection';
import { Reader } from './feeds/reader';
import { stateVault } from './feeds/stateVault';
import { Subscriber } from './feeds/subscriber';
import { ReadingTurn } from './feeds/turn';
import { lookUpFor, toItem } from './items';
import type { Hit } from './rules/rule';
import type { PolledRecord } from './sources/source';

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
	const reader = new Reader(source.list);
	const found: Array<Hit<PolledRecord>> = [];
	const show = (records: PolledRecord[]): void => {
		for (const record of records) {
			const isWanted = record.id && (subscription.matches?.(record) ?? true);
			const hit = isWanted && rule.example(record, reader.now());
			// With the real event's id, a trial run's idempotency key would suppress the real write.
			if (hit) found.push({ ...hit, identity: ['test', record.id] });
		}
	};

	const start = { since: connection.now() - LOOK_BACK_MS, vault: stateVault(connection.account) };
	const follower = source.follow({
		...start,
		show,
		now: () => reader.now(),
		settledAt: () => start.since,
		shared: (kind) => reader.shared(kind),
		mustSave: () => undefined,
	});
	const subscriber = new Subscriber(follower, start, reader.cursors);
	reader.subscribers.add(subscriber);
	const unread = await new ReadingTurn(reader, subscriber, connection, setup.maxRequests).read(() =>
		found.some(({ at }) => at > reader.now() - RECENT_MS),
	);

	const latest = found.sort((a, b) => b.at - a.at).slice(0, 1);
	if (latest.length === 0 && unread) throw unread;
	if (latest.length === 0) return [];
	const { hits, failure } = await lookUpFor([latest], subscription.lookUp, connection);
	if (failure) throw failure;
	return hits.flat().map((hit) => ({ json: { ...toItem(setup, hit).json, is_test: true } }));
}
