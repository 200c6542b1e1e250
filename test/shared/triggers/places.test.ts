import { HOUR } from '../../../sandbox/clinic/time';
import { changingLists } from './host';
import { fiveRequests, many, small, sorted, useTriggers } from './useTriggers';

describe('a place in a list', () => {
	async function halfway() {
		const setup = await useTriggers({ quirks: { maxPageSize: 2, listOrder: 'oldestFirst' } });
		const trigger = await setup.start('leadCreated', fiveRequests);
		const ids = many(16, () => setup.act.addLead().id);
		await setup.minutes(1, trigger);
		return { ...setup, trigger, ids };
	}

	it('is saved as a sealed id, never as a cursor, and resumed after a kill', async () => {
		const { trigger, ids, sent } = await halfway();
		expect(JSON.stringify(trigger.saved)).not.toMatch(new RegExp(['cursor', ...ids].join('|')));
		const earlier = sent('GET').length;

		await trigger.restart();

		expect(sent('GET')[earlier].query).toMatchObject({ starting_after: ids[9] });
		expect(sorted(trigger.ids)).toEqual(sorted(ids));
	});

	it('is given up when its record has left the list', async () => {
		const { act, trigger, ids, minutes } = await halfway();
		act.remove('leads', ids[9]);

		await trigger.restart();
		await minutes(1, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
		expect(trigger.errors).toEqual([]);
	});

	it('outlasts an expired cursor', async () => {
		const { clinic, trigger, ids, minutes } = await halfway();
		const body = { error: { message: 'The cursor has expired' } };
		clinic.faults.add({ kind: 'reply', status: 400, body });

		await minutes(1, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
		expect(trigger.errors).toEqual([]);
	});

	it('is reported when the cursors go round in a circle', async () => {
		const { trigger, minutes } = await halfway();
		let turn = 0;
		const circle = changingLists(() => ({ has_more: true, next_cursor: `c${turn++ % 2}` }));
		trigger.intercept = (request, send) =>
			circle({ ...request, url: request.url.split('?')[0] }, send);

		await minutes(11, trigger);

		expect(trigger.errors).toMatchObject([{ message: expect.stringContaining('repeats a page') }]);
	});

	it('is saved each hour of a very long sweep, so that restarts cannot starve its end', async () => {
		const { clock, act, start, minutes } = await useTriggers(small);
		many(60, () => act.addLead());
		const trigger = await start('leadCreated', fiveRequests);
		await minutes(1, trigger);
		expect(trigger.executions).toEqual([]);

		clock.advance(HOUR);
		await minutes(2, trigger);

		expect(trigger.executions).toEqual([[]]);
	});
});
