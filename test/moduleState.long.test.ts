import { DAY } from '../sandbox/clinic/time';
import { UNKNOWN_ID } from './support/mishaps';
import { byId, rowsOf, step, taskStep } from './support/steps';

/** The package keeps its state in maps that it makes as it loads. This finds them, exported or not. */
function loadAndFindState() {
	const state: Array<Map<unknown, unknown>> = [];
	const RealMap = Map;
	globalThis.Map = new Proxy(RealMap, {
		construct(target, args, newTarget) {
			const map = Reflect.construct(target, args, newTarget);
			const maker = new Error().stack.split('\n')[2];
			if (/\/nodes\/(shared|Practice)/.test(maker)) state.push(map);
			return map;
		},
	});
	const { useClinic } = jest.requireActual('./support/useClinic');
	const { TriggerHost } = jest.requireActual('./shared/triggers/host');
	globalThis.Map = RealMap;
	return { state, useClinic, TriggerHost };
}

function countReachable(root: unknown) {
	const objects = new Set([root]);
	let count = 0;
	for (const object of objects) {
		const children = object instanceof Map ? [...object].flat() : Object.values(object);
		count += children.length;
		for (const child of children) if (child && typeof child === 'object') objects.add(child);
	}
	return count;
}

const { state, useClinic, TriggerHost } = loadAndFindState();

it('keeps no more after 120 executions than after 15', async () => {
	const { clinic, clock, run } = await useClinic({ rateLimits: false });
	const fails = step('patient.get', { patientId: byId(UNKNOWN_ID) });
	async function sizeAfter(rounds: number) {
		for (let round = 0; round < rounds; round++) {
			// The last minute's requests are remembered, so each round gets a minute of its own.
			clock.advance(61_000);
			clinic.expireTokens();
			await run(taskStep(), { rows: rowsOf(2) });
			await run(step('patient.getAll'));
			await run(fails);
		}
		return countReachable(state);
	}
	const atLoad = countReachable(state);

	const early = await sizeAfter(5);

	expect(early).toBeGreaterThan(atLoad);
	expect(await sizeAfter(35)).toBe(early);
});

it('forgets the triggers that have stopped polling', async () => {
	const { clock, credentials } = await useClinic({ rateLimits: false });
	async function sizeWith(triggers: number) {
		for (let count = 0; count < triggers; count++) {
			await new TriggerHost(credentials, { event: 'patientCreated' }).activate();
		}
		return countReachable(state);
	}
	async function sizeMuchLater() {
		clock.advance(40 * DAY);
		return sizeWith(1);
	}
	const one = await sizeMuchLater();

	expect(await sizeWith(10)).toBeGreaterThan(one);
	expect(await sizeMuchLater()).toBe(one);
});
