import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';

import { Failure } from '../../../nodes/shared/api/failure';
import { hostService } from '../../../nodes/shared/coordination/host';
import { inMemory } from '../../../nodes/shared/coordination/memory';
import { ItemWrite } from '../../../nodes/shared/jobs/once/itemWrite';
import { executionReader } from '../../../nodes/shared/jobs/once/n8nInternals';
import { enterSubWorkflow } from '../../../nodes/shared/jobs/once/subWorkflows';

jest.mock('../../../nodes/shared/coordination/host', () => {
	const services = new (jest.requireActual('node:events').EventEmitter)();
	return { hostService: () => services };
});

/** n8n's events, and its list of running executions. */
const n8n = hostService('', '') as EventEmitter & { getExecutionOrFail?: () => unknown };

interface CallOptions {
	/** `null` is an item that n8n does not show. */
	item?: number | null;
	isWaiting?: boolean;
	isHeard?: boolean;
	within?: Call;
	fails?: boolean;
	record?: string;
	least?: number;
	mayGoTwice?: boolean;
}
interface Call {
	executionId: string;
	caller: { executionId: string; workflowId: string; isWaiting: boolean };
	hasRunNodes: boolean;
	within?: Call;
}
type Step = [string, CallOptions?] | (() => unknown);

/** A root execution, in an n8n that saves none of its sub-workflows. */
function useRoot({ host = {}, origin = {}, seed = randomUUID() as string } = {}) {
	const rootId: string = randomUUID();
	const notes = inMemory().notes;
	const tries = new Map<string, string[]>();
	const triesUpTo = async (id: string) => tries.get(id) ?? [id];
	const fullHost = { notes, read: async () => undefined, triesUpTo, ...host };
	const beginNode = (nodeType = 'n8n-nodes-base.executeWorkflow', executionId = rootId) =>
		n8n.emit('node-pre-execute', { executionId, nodeType });

	function begin({ item = 0, isWaiting = true, isHeard = true, within }: CallOptions = {}): Call {
		const executionId = randomUUID();
		const caller = { executionId: within?.executionId ?? rootId, workflowId: 'caller', isWaiting };
		const first = { json: {}, pairedItem: item === null ? undefined : { item } };
		const executionData = {
			parentExecution: { ...caller, shouldResume: isWaiting },
			resultData: { runData: {} },
			executionData: { nodeExecutionStack: [{ data: { main: [[first]] } }] },
		};
		n8n.getExecutionOrFail = () => ({
			executionData: { executionMode: 'integrated', executionData },
		});
		if (isHeard) n8n.emit('workflow-pre-execute', { executionId });
		return { executionId, caller, hasRunNodes: false, within };
	}

	function retry(failed: Call): Call {
		const executionId = randomUUID();
		tries.set(executionId, [
			...(tries.get(failed.executionId) ?? [failed.executionId]),
			executionId,
		]);
		return { ...failed, executionId, hasRunNodes: true };
	}

	async function write(
		own: Call,
		content: string,
		{ record, least = 0, mayGoTwice = false }: CallOptions = {},
	) {
		beginNode('practiceTasks', own.executionId);
		const calls = [own.within ?? [], own].flat();
		const whole = { seed, isUnique: true, rootId, calls, callers: [], ...origin };
		const subWorkflow = await enterSubWorkflow(whole, fullHost);
		const made = await subWorkflow.identify({ content, record, least, mayGoTwice });
		made.row.sent ??= true;
		return { ...made, id: own.executionId, taken: made.row.isInDoubt ? 'in doubt' : made.ordinal };
	}

	/** A call that stores `content` and ends. */
	async function call(content: string, options: CallOptions = {}) {
		const made = await write(begin(options), content, options);
		const resultData = {
			runData: { Last: [{ data: { main: [[{ json: {} }]] } }] },
			lastNodeExecuted: 'Last',
			error: options.fails ? {} : undefined,
		};
		n8n.emit('workflow-post-execute', { executionId: made.id, runData: { data: { resultData } } });
		return made;
	}

	/** What each call is taken for: the ordinal of its write among identical ones. */
	async function ordinals(...steps: Step[]) {
		const taken = [];
		for (const step of steps) {
			if (Array.isArray(step)) taken.push((await call(...step)).taken);
			else step();
		}
		return taken;
	}
	return { seed, notes, begin, beginNode, retry, write, call, ordinals };
}

const FAILS = { fails: true };

describe('an identical write', () => {
	it('is a repeat where Retry On Fail goes back to its item', async () => {
		const aTry: Step[] = [['A'], ['A', { item: 1, ...FAILS }]];

		expect(await useRoot().ordinals(...aTry, ...aTry, ['A', { item: 2 }])).toEqual([0, 1, 0, 1, 2]);
	});

	it('is new for the item after a failed one, and a repeat once the caller goes back', async () => {
		const aTry: Step[] = [
			['A', FAILS],
			['A', { item: 1 }],
		];

		expect(await useRoot().ordinals(...aTry, ...aTry)).toEqual([0, 1, 0, 1]);
	});

	it('is a repeat where only a call that wrote nothing shows that the caller went back', async () => {
		const { ordinals, begin } = useRoot();

		expect(await ordinals(['A'], () => begin(), ['A', { item: 1 }])).toEqual([0, 0]);
	});

	it('is new in the loop pass after a failed call, and a repeat in that pass', async () => {
		const { ordinals, beginNode } = useRoot();

		expect(await ordinals(['A', FAILS], beginNode, ['A', FAILS], ['A'])).toEqual([0, 1, 1]);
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

	it.each(['first', 'last'])(
		'is a repeat under a retried caller, whose first try writes %s',
		async (order) => {
			const { ordinals, begin } = useRoot();
			const steps = [begin(), begin()].map((within): Step => ['A', { within, isWaiting: false }]);

			expect(await ordinals(...(order === 'first' ? steps : steps.reverse()))).toEqual([0, 0]);
		},
	);

	it.each([true, false])(
		'is new in calls that resume in any order (begun here: %s)',
		async (isHeard) => {
			const { begin, write } = useRoot();
			const [one, two] = [0, 1].map((item) => ({ ...begin({ item, isHeard }), hasRunNodes: true }));

			expect([(await write(two, 'A')).taken, (await write(one, 'A')).taken]).toEqual([0, 1]);
		},
	);

	it("is a repeat in an AI agent's call only after a failed one", async () => {
		const { ordinals, beginNode } = useRoot();
		const tool = () => beginNode('@n8n/n8n-nodes-langchain.toolWorkflow');
		const [works, fails] = [false, true].map((each): Step => ['A', { item: null, fails: each }]);

		expect(await ordinals(tool, works, tool, fails, tool, works)).toEqual([0, 1, 1]);
	});

	it('is judged by its own caller where two callers run side by side', async () => {
		const { ordinals, begin } = useRoot();
		const [one, two] = [0, 1].map((item) => ({ within: begin({ item, isWaiting: false }) }));

		expect(await ordinals(['A', one], ['A', two], ['A', one])).toEqual([0, 1, 0]);
	});

	it('is told from that of another execution with the same seed, unless that is its retry', async () => {
		const seed = randomUUID();
		const ordinalUnder = async (hasRunNodes: boolean) => {
			const origin = { isUnique: false, callers: [{ hasRunNodes }] };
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

describe.each([
	["does not show a call's item", { item: null }],
	['does not tell that a call begins', { isHeard: false }],
])('where n8n %s', (_, hidden) => {
	it.each([
		['an identical create is in doubt', 'A', {}, 'in doubt'],
		['a different row goes on', 'B', {}, 0],
		['an update goes on', 'A', { record: 'patient' }, 1],
		["a row with a user's key goes on", 'A', { mayGoTwice: true }, 1],
		['a call that is not waited for goes on', 'A', { isWaiting: false }, 1],
	])('%s', async (__, content, write, taken) => {
		const options = { ...hidden, ...write };

		expect(await useRoot().ordinals(['A', options], [content, options])).toEqual([0, taken]);
	});

	it('a row goes on whose twin was not stored', async () => {
		const { call } = useRoot();
		(await call('A', hidden)).row.sent = false;

		expect((await call('A', hidden)).row.isInDoubt).toBeUndefined();
	});
});

describe('"Retry execution" on a sub-workflow itself', () => {
	it("repeats what the caller's own retry has written", async () => {
		const { begin, call, retry, write } = useRoot();
		const failed = begin();
		await call('A');

		expect((await write(retry(failed), 'A')).taken).toBe(0);
	});

	it('is new beside an identical row, and repeats its own earlier retry', async () => {
		const { begin, call, retry, write } = useRoot();
		const failed = begin();
		await call('A', { item: 1 });

		expect((await write(retry(failed), 'A')).taken).toBe(1);
		expect((await write(retry(failed), 'A')).taken).toBe(1);
	});

	it('counts on where it retries a retry, and repeats both from the first again', async () => {
		const { begin, retry, write } = useRoot();
		const failed = begin();
		const [second, again] = [retry(failed), retry(failed)];
		const taken = [];
		for (const [own, least] of [
			[second, 0],
			[retry(second), 1],
			[again, 0],
			[again, 1],
		] as const) {
			taken.push((await write(own, 'A', { least })).taken);
		}

		expect(taken).toEqual([0, 1, 0, 1]);
	});

	it('repeats the calls that its failed node had made', async () => {
		const { begin, ordinals, retry } = useRoot();
		const failed = begin();
		const within = retry(failed);

		expect(
			await ordinals(['A', { within: failed }], ['A', { within }], ['A', { within, item: 1 }]),
		).toEqual([0, 0, 1]);
	});

	it('is in doubt, in another process, only where another call has sent the same', async () => {
		const { begin, call, retry, write } = useRoot();
		const stray = retry(begin({ isHeard: false }));
		await call('A');

		expect((await write(stray, 'A')).taken).toBe('in doubt');
		expect((await write(stray, 'B')).taken).toBe(0);
	});
});

describe('"Retry execution", after calls that n8n did not save or name,', () => {
	afterEach(() => jest.useRealTimers());

	async function retryOf(seed: string, task: object, host = {}) {
		const data = { resultData: { runData: { Call: [task] } } };
		const saved = await executionReader({ getExecutionDataById: async () => data } as never)('1');
		return useRoot({ seed, host, origin: { callers: [saved] } });
	}
	const naming = (executionId: string) => ({ metadata: { subExecution: { executionId } } });
	const FIRST_SECOND = { startTime: 0, executionTime: 1000 };
	const NO_ITEMS = { ...FIRST_SECOND, metadata: { subExecutionsCount: 1 } };

	it.each([
		['an unsaved call', naming],
		['a call that gave no items', () => NO_ITEMS],
		["a tool's call", () => ({ ...FIRST_SECOND, inputOverride: { ai_tool: [] } })],
	])('counts on from the notes of %s, and not those of the failed one', async (_, taskOf) => {
		jest.useFakeTimers({ now: 500 });
		const { call, beginNode, notes, seed } = useRoot();
		const { id } = await call('A');
		jest.advanceTimersByTime(1000);
		beginNode();
		await call('A', FAILS);
		const retried = await retryOf(seed, taskOf(id), { notes });

		expect((await retried.call('A')).ordinal).toBe(1);
		expect((await retried.call('B', { item: 1 })).row.mayShareKey).toBe(false);
	});

	it("does not count another execution's calls of the same moment", async () => {
		jest.useFakeTimers({ now: 500 });
		const { call, notes } = useRoot();
		await call('A');

		expect((await (await retryOf(randomUUID(), NO_ITEMS, { notes })).call('A')).ordinal).toBe(0);
	});

	describe.each([naming('forgotten'), NO_ITEMS])('with no notes of %j', (task) => {
		it.each([
			[{ status: 201, body: {}, isReplay: true }, true],
			[new Failure('Reused', '', { code: 'idempotency_key_reused' }), true],
			[{ status: 201, body: {} }, false],
		])('takes %j for doubt: %s', async (answer, isRefused) => {
			const { row } = await (await retryOf(randomUUID(), task)).call('A');
			const outcome = await new ItemWrite(row, '', []).send(async () => {
				if (answer instanceof Failure) throw answer;
				return answer;
			});

			expect(String(outcome).includes('cannot be told from a retry')).toBe(isRefused);
		});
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

it.each([
	['its root is a first try', (id: string) => [id], true],
	['its root is a retry', (id: string) => (id === 'retried' ? ['first', id] : [id]), false],
])(
	'doubts a known key in a call that has resumed from elsewhere, where %s',
	async (_, tries, isInDoubt) => {
		const { begin, write } = useRoot({
			host: { triesUpTo: async (id) => tries(id) },
			origin: { rootId: 'retried' },
		});
		const resumed = { ...begin({ isHeard: false }), hasRunNodes: true };

		expect((await write(resumed, 'A')).row.mayShareKey).toBe(isInDoubt);
		expect((await write(begin({ item: 1 }), 'B')).row.mayShareKey).toBe(false);
	},
);
