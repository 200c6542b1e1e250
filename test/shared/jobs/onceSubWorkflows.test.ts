import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';

import { Failure } from '../../../nodes/shared/api/failure';
import { inMemory } from '../../../nodes/shared/coordination/memory';
import { ItemWrite } from '../../../nodes/shared/jobs/once/itemWrite';
import { enterSubWorkflow } from '../../../nodes/shared/jobs/once/subWorkflows';
import { callingRunOf, hearsEvents } from '../../../nodes/shared/jobs/once/subWorkflows/n8nEvents';

const mockEvents = new EventEmitter();
jest.mock('../../../nodes/shared/coordination/host', () => ({ hostService: () => mockEvents }));

const CALLING = { type: 'n8n-nodes-base.executeWorkflow' };
const RETRYING = { ...CALLING, retryOnFail: true };

/** A root execution, in an n8n that saves none of its sub-workflows. */
function useRoot({ host = {}, origin = {}, seed = randomUUID() as string } = {}) {
	const rootId = randomUUID();
	const notes = inMemory().notes;
	const fullHost = {
		notes,
		callingRunOf,
		hearsEvents,
		read: async () => undefined,
		nodesOf: async () => undefined,
		...host,
	};
	const endNode = (nodeType = CALLING.type, executionId: string = rootId) =>
		mockEvents.emit('node-post-execute', { executionId, nodeType });
	const callOf = (executionId: string, callerItem?: number, isWaiting = true) => ({
		executionId: randomUUID(),
		caller: { executionId, workflowId: 'caller', isWaiting },
		callerItem,
	});

	/** A call that stores `content` and ends. `item: null` is one that n8n's record does not show. */
	async function call(
		content: string,
		{ item = 0, fails = false, isWaiting = true, within = undefined, ...write } = {} as Record<
			string,
			never | number | boolean | string | object
		>,
	) {
		const above = [within ?? []].flat() as Array<ReturnType<typeof callOf>>;
		const own = callOf(above[0]?.executionId ?? rootId, (item as number) ?? undefined, !!isWaiting);
		const whole = { seed, isUnique: true, rootId, calls: [...above, own], callers: [], ...origin };
		const subWorkflow = await enterSubWorkflow(whole, fullHost);
		const made = await subWorkflow.identify({ content, least: 0, mayGoTwice: false, ...write });
		made.row.sent ??= true;
		endNode('practiceTasks', own.executionId);
		const resultData = { runData: {}, error: fails ? {} : undefined };
		mockEvents.emit('workflow-post-execute', {
			runData: { data: { parentExecution: own.caller, resultData } },
		});
		return { ...made, id: own.executionId };
	}
	/** What each call is taken for: the ordinal of its write among identical ones. */
	async function ordinals(...steps: Array<Parameters<typeof call> | (() => unknown)>) {
		const taken = [];
		for (const each of steps) {
			const made = Array.isArray(each) ? await call(...each) : void each();
			if (made) taken.push(made.row.isInDoubt ? 'in doubt' : made.ordinal);
		}
		return taken;
	}
	return { rootId, seed, notes, call, callOf, endNode, ordinals };
}

const FAILS = { fails: true };

describe('an identical write', () => {
	it('is a repeat where Retry On Fail goes back to its item', async () => {
		const aTry: Array<[string, object]> = [
			['A', { item: 0 }],
			['A', { item: 1, ...FAILS }],
		];
		const { ordinals } = useRoot();

		expect(await ordinals(...(aTry as []), ...(aTry as []), ['A', { item: 2 }])).toEqual([
			0, 1, 0, 1, 2,
		]);
	});

	it('is new in the loop pass after a failed call, and a repeat in that pass', async () => {
		const { ordinals, endNode } = useRoot();

		expect(await ordinals(['A', FAILS], endNode, ['A', FAILS], ['A'])).toEqual([0, 1, 1]);
	});

	it('is a repeat after a try that ended before it got that far', async () => {
		const { ordinals } = useRoot();
		const second = { item: 1 };

		expect(await ordinals(['A'], ['B', second], ['A', FAILS], ['A'], ['B', second])).toEqual([
			0, 0, 0, 0, 0,
		]);
	});

	it('is new in a call that is not waited for', async () => {
		const unwaited = { isWaiting: false, ...FAILS };

		expect(await useRoot().ordinals(['A', unwaited], ['A', unwaited])).toEqual([0, 1]);
	});

	it("is a repeat in an AI agent's call only after a failed one", async () => {
		const { ordinals, endNode } = useRoot();
		const tool = () => endNode('@n8n/n8n-nodes-langchain.toolWorkflow');

		expect(await ordinals(['A'], tool, ['A', FAILS], tool, ['A'])).toEqual([0, 1, 1]);
	});

	it('is judged by its own caller where two callers run side by side', async () => {
		const { ordinals, callOf, rootId } = useRoot();
		const [one, two] = [0, 1].map((item) => ({ within: callOf(rootId, item, false) }));
		const steps = ['A', { ...one, ...FAILS }] as [string, never];

		expect(await ordinals(steps, ['A', two], steps)).toEqual([0, 1, 0]);
	});

	it('is told from that of another execution with the same seed, unless that is its retry', async () => {
		const seed = randomUUID();
		const ordinalUnder = async (hasRunNodes: boolean) => {
			const origin = { isUnique: false, callers: [{ hasRunNodes, finishedCalls: [] }] };
			return (await useRoot({ seed, origin }).call('A')).ordinal;
		};

		expect([await ordinalUnder(false), await ordinalUnder(false)]).toEqual([0, 1]);
		expect(await ordinalUnder(true)).toBe(0);
	});
});

it('sends an update again that a new one has undone in the same retry', async () => {
	const update = (item: number) => ({ record: 'patient', item, ...FAILS });

	expect(await useRoot().ordinals(['A', update(0)], ['B', update(0)], ['A', update(1)])).toEqual([
		0, 0, 1,
	]);
});

it.each([
	['does not retry', [CALLING], 1],
	['retries, and stops at a failure', [RETRYING], 0],
	['retries, and goes on', [{ ...RETRYING, onError: 'continueErrorOutput' }], 'in doubt'],
	['cannot be read', undefined, 'in doubt'],
])("where n8n does not show a call's item, and the caller %s", async (_, nodes, expected) => {
	const { ordinals } = useRoot({ host: { nodesOf: async () => nodes } });

	expect(await ordinals(['A', { item: null, ...FAILS }], ['A', { item: null }])).toEqual([
		0,
		expected,
	]);
});

describe("where n8n's events cannot be heard", () => {
	const deaf = () => useRoot({ host: { hearsEvents: () => false } });

	it('an identical create is in doubt', async () => {
		expect(await deaf().ordinals(['A'], ['A'])).toEqual([0, 'in doubt']);
	});

	it.each([
		['a different row', 'B', {}, 0],
		['the next item', 'A', { item: 1 }, 1],
		['an update', 'A', { record: 'patient' }, 1],
		["a row with a user's key", 'A', { mayGoTwice: true }, 1],
	])('%s goes on', async (_, content, write, ordinal) => {
		expect(await deaf().ordinals(['A'], [content, write])).toEqual([0, ordinal]);
	});

	it('a row goes on whose twin was not stored', async () => {
		const { call } = deaf();
		(await call('A')).row.sent = false;

		expect((await call('A')).row.isInDoubt).toBeUndefined();
	});
});

describe('"Retry execution", after calls that n8n did not save,', () => {
	const retryOf = (seed: string, finishedCalls: string[], host = {}) =>
		useRoot({ seed, host, origin: { callers: [{ hasRunNodes: true, finishedCalls }] } });

	it('counts on from their notes, which hold only hashes and counts', async () => {
		const { call, endNode, notes, seed } = useRoot();
		const { id } = await call('A');
		endNode();
		await call('A', FAILS);

		expect((await retryOf(seed, [id], { notes }).call('A')).ordinal).toBe(1);
		expect((await notes.read('sub-workflow writes'))[0]).toMatchObject({
			key: `${id} A`,
			text: '1',
		});
	});

	it.each([
		[{ status: 201, body: {}, isReplay: true }, true],
		[new Failure('Reused', '', { code: 'idempotency_key_reused' }), true],
		[{ status: 201, body: {} }, false],
	])('with no notes, takes %j for doubt: %s', async (answer, isRefused) => {
		const { row } = await retryOf(randomUUID(), ['forgotten']).call('A');
		const outcome = await new ItemWrite(row, '', []).send(async () => {
			if (answer instanceof Failure) throw answer;
			return answer;
		});

		expect(String(outcome).includes('cannot be told from a retry')).toBe(isRefused);
	});
});

it('lets go of a reply within a day, though nothing else runs', async () => {
	jest.useFakeTimers();
	const { LRUCache } = jest.requireActual('lru-cache');
	const set = jest.spyOn(LRUCache.prototype, 'set');
	try {
		const { row } = await useRoot().call('A');
		const keeper = set.mock.contexts[set.mock.calls.findIndex(([, value]) => value === row)];
		const { size } = keeper as { size: number };
		jest.advanceTimersByTime(24 * 60 * 60_000);

		expect(keeper).toHaveProperty('size', size - 1);
	} finally {
		set.mockRestore();
		jest.useRealTimers();
	}
});
