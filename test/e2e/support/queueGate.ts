import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { IDataObject, INode } from 'n8n-workflow';

import { fetchAndClose, LoopbackServer } from '../../../sandbox/loopback';
import { until } from '../../../sandbox/until';
import type { Execution } from './execution';
import type { N8n } from './n8n';
import { chain, node } from './workflows';

const LONGEST_HOLD_MS = 600_000;

/** A production execution that has begun on a known worker, and waits for its rows. */
export interface HeldRun {
	id: string;
	start(rows?: IDataObject[]): void;
	/** Starts it, and waits for its end. */
	run(rows?: IDataObject[]): Promise<Execution>;
}

/**
 * n8n gives a job to whichever worker it likes, whenever it gets round to it. So a workflow here
 * first asks this server for its rows. An execution on an unwanted worker gets none, and the
 * others wait until the test starts them, which it can do in the same instant.
 */
export class StartingGate {
	private readonly arrivals: Array<{ id: string; response: ServerResponse }> = [];

	readonly server = new LoopbackServer(0, ({ url }, response) => {
		this.arrivals.push({ id: url.slice(1), response });
	});

	/** Executions are placed one at a time, so the next to arrive is the one that was asked for. */
	private placing: Promise<unknown> = Promise.resolve();

	constructor(
		private readonly main: N8n,
		private readonly workerOf: (executionId: string) => number,
	) {}

	/** Publishes "Webhook → the gate → one item for each row → the nodes". */
	async publish(...nodes: INode[]) {
		const path = randomUUID();
		const url = `=${this.server.origin}/{{ $execution.id }}`;
		await this.main.activate(
			chain(
				node('webhook', { path }, { webhookId: path }),
				node('httpRequest', { url, options: { timeout: LONGEST_HOLD_MS } }, { typeVersion: 4.2 }),
				node('splitOut', { fieldToSplitOut: 'rows' }),
				...nodes,
			),
		);
		const holdOn = (worker: number) => {
			const placed = this.placing.then(() => this.place(path, worker));
			this.placing = placed.catch(() => undefined);
			return placed;
		};
		return { holdOn, holdOnEach: (workers: number[]) => Promise.all(workers.map(holdOn)) };
	}

	private place(path: string, worker: number) {
		return until(`an execution on worker ${worker}`, async () => {
			const held = await this.hold(path);
			if (this.workerOf(held.id) === worker) return held;
			held.start([]);
			return undefined;
		});
	}

	private async hold(path: string): Promise<HeldRun> {
		await (await fetchAndClose(`${this.main.url}/webhook/${path}`)).text();
		const { id, response } = await until('an execution at the gate', () => this.arrivals.shift());
		await until(`a worker to log execution ${id}`, () => this.workerOf(id) >= 0);
		const start = (rows: IDataObject[] = [{}]) => {
			response.setHeader('content-type', 'application/json').end(JSON.stringify({ rows }));
		};
		const run = (rows?: IDataObject[]) => {
			start(rows);
			return this.main.finished(id, LONGEST_HOLD_MS);
		};
		return { id, start, run };
	}
}
