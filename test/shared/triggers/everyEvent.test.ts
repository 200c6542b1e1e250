import { Workflow } from 'n8n-workflow';

import { DAY, MINUTE } from '../../../sandbox/clinic/time';
import { nodeTypes, packageNodes } from '../../support/nodeTypes';
import { nodeFor } from '../../support/workflows';
import { CASES } from './cases';
import { changingLists, EVENTS } from './host';
import { useTriggers } from './useTriggers';

// Two windows of bookings in place of fourteen. The full range has its own tests.
const RANGED = [
	'bookingCanceled',
	'bookingChanged',
	'bookingCreated',
	'bookingRescheduled',
	'bookingStatusChanged',
];
const narrow = (event: string) =>
	RANGED.includes(event) ? { options: { daysBack: 1, daysAhead: 40 } } : {};

const ODD_RECORDS = [
	{},
	{ id: 'only-an-id' },
	{ id: 'wrong-types', status: 7, created_at: 'soon', start_time: [], patient: 'x', stage: null },
];

it('has a case for every event of every trigger node', () => {
	expect(Object.keys(CASES).sort()).toEqual([...EVENTS].sort());
	expect(EVENTS).toHaveLength(28);
});

describe.each(Object.entries(CASES))(
	'%s',
	(event, { happen, table, item, polls = 1, isRemoval }) => {
		const edit = (act, id: string) => isRemoval || act.edit(table, id, {});

		it('fires once: not for history, and not again after an edit, a restart or a fortnight', async () => {
			const { clinic, clock, act, start, prepare, minutes } = await useTriggers();
			const [history, fresh] = [prepare(event), prepare(event)];
			prepare(event, 20);
			happen(clinic, history);
			const trigger = await start(event, { ...narrow(event), filters: {} });
			await minutes(1, trigger);
			expect(trigger.executions).toEqual([]);

			happen(clinic, fresh);
			await minutes(polls, trigger);
			const event_id = expect.stringMatching(/^[0-9a-f]{32}$/);
			expect(trigger.items).toMatchObject([{ ...item, id: fresh, event, event_id }]);

			for (const wait of [MINUTE, 14 * DAY, MINUTE]) {
				clock.advance(wait);
				for (const id of [history, fresh]) edit(act, id);
				await trigger.restart();
				await minutes(2, trigger);
			}
			const ours = trigger.ids.filter((id) => id === history || id === fresh);
			expect(ours).toEqual([fresh]);
			expect(trigger.errors).toEqual([]);
		});

		it('is right although the server ignores unspecified filters and lists odd records', async () => {
			const ignoreFilters = ['updated_since', 'created_since', 'paid_at_from', 'patient_id'];
			// Their status is the only way to list recalls.
			if (event !== 'recallOverdue') ignoreFilters.push('status');
			const { clinic, start, prepare, minutes } = await useTriggers({ quirks: { ignoreFilters } });
			const [history, fresh] = [prepare(event), prepare(event), prepare(event)];
			happen(clinic, history);
			const trigger = await start(event, narrow(event));
			trigger.intercept = changingLists(({ data }) => ({ data: [...ODD_RECORDS, ...data] }));
			await minutes(1, trigger);

			happen(clinic, fresh);
			await minutes(2, trigger);

			expect(trigger.ids).toEqual([fresh]);
		});

		it('gives the same event_id when n8n dropped the result and the event is found again', async () => {
			const { clinic, act, start, prepare, minutes } = await useTriggers();
			const id = prepare(event);
			const trigger = await start(event, narrow(event), 'scheduler');
			await minutes(1, trigger);
			const earlier = trigger.saved;
			happen(clinic, id);
			await minutes(polls, trigger);

			trigger.saved = earlier;
			edit(act, id);
			await minutes(1 + polls, trigger);

			expect(trigger.ids).toEqual([id, id]);
			expect(trigger.items[1].event_id).toBe(trigger.items[0].event_id);
		});

		it('fetches a real record as a test event, and changes nothing', async () => {
			const { clinic, clock, start, prepare, minutes, sent } = await useTriggers();
			const id = prepare(event);
			// A member who is still there stands in for one who has left.
			if (isRemoval) prepare(event);
			const trigger = await start(event, { ...narrow(event), simplify: false });
			clock.advance(MINUTE);
			happen(clinic, id);
			clock.advance(2000);

			const { items, state } = await trigger.fetchTestEvent();
			expect(items).toMatchObject([
				{ event, is_test: true, ...(!isRemoval && { object: expect.any(String) }) },
			]);
			expect(clinic.data[table].get(`${items?.[0].id}`)).toBeDefined();
			expect(state).toEqual(trigger.saved);
			expect(sent('POST')).toEqual([]);

			await minutes(polls, trigger);
			expect(trigger.ids).toEqual([id]);
			expect([...Object.keys(trigger.items[0]), 'is_test']).toEqual(Object.keys(items?.[0] ?? {}));
			expect(trigger.items[0].event_id).not.toBe(items?.[0].event_id);
		});
	},
);

it("shows each event's label on the canvas", () => {
	for (const { description } of packageNodes.filter((each) => 'poll' in each)) {
		const events = description.properties[0].options as Array<{ name: string; value: string }>;
		const subtitles = events.map(({ value: event }) => {
			const node = nodeFor({ node: description.name, parameters: { event } });
			const { expression } = new Workflow({
				nodes: [node],
				connections: {},
				nodeTypes,
				active: false,
			});
			return expression.getSimpleParameterValue(node, description.subtitle, 'internal', {});
		});

		expect(subtitles).toEqual(events.map(({ name }) => name));
	}
});
