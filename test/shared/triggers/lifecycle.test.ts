import { followRenames } from '../../../nodes/shared/triggers/host/staticData';
import { DAY, HOUR, MINUTE } from '../../../sandbox/clinic/time';
import { MODES } from './host';
import { useTriggers } from './useTriggers';

describe.each(MODES)('with n8n saving state in the %s way', (mode) => {
	it('has no flood when a filter changes, and survives a kill right after', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', { filters: { leadType: 'referral' } }, mode);
		await minutes(1, trigger);
		act.addLead();
		await minutes(1, trigger);

		await trigger.publish({ filters: { leadType: 'inquiry' } });
		await minutes(1, trigger);
		const { id } = act.addLead();
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('carries on when only the output or the budget changes', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		clock.advance(MINUTE);
		const { id } = act.addLead();
		clock.advance(MINUTE);

		await trigger.publish({ simplify: false, filters: { excludeCreatedByApi: false } });
		await trigger.publish({ options: { maxRequests: 5 } });
		await minutes(1, trigger);

		expect(trigger.items).toMatchObject([{ id, object: 'lead' }]);
	});

	it('starts afresh with no flood when the event changes, and when it changes back', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		await trigger.publish({ event: 'leadStageChanged' });
		act.addLead();
		await minutes(2, trigger);

		await trigger.publish({ event: 'leadCreated' });
		const { id } = act.addLead();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('carries on when the node is renamed, and when it gets its old name back', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		const ids = [];

		for (const name of ['New enquiry', 'Trigger']) {
			ids.push(act.addLead().id);
			clock.advance(MINUTE);
			await trigger.rename(name);
			await minutes(1, trigger);
		}
		await trigger.rename('Enquiry');
		await minutes(1, trigger);
		ids.push(act.addLead().id);
		clock.advance(DAY);
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual(ids);
	});

	it('carries on when it is renamed while off and n8n restarts, but not in a copy', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		const ids = [];

		for (const name of ['New enquiry', 'Trigger', 'Enquiry']) {
			await minutes(1, trigger);
			ids.push(act.addLead().id);
			clock.advance(DAY);
			trigger.renameWhileOff(name);
			trigger.restartWhileOff();
			expect((await trigger.copy().activate()).ids).toEqual([]);
			await trigger.activate();
		}

		expect(trigger.ids).toEqual(ids);
		expect(Object.keys(trigger.staticData)).toEqual(['node:Enquiry']);
	});
});

it('gives each trigger its own state when names are swapped or taken over', () => {
	const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ checkpointOf: id }));
	const others = { global: { count: 1 }, 'node:Deleted': { checkpointOf: 'gone' } };
	const staticData = { 'node:A': a, 'node:B': b, 'node:C': c, ...others };
	const named = Object.entries({ B: 'a', A: 'b', D: 'c', C: 'new' });
	const nodes = Object.fromEntries(named.map(([name, id]) => [name, { id, name }]));

	followRenames({ workflow: { nodes, staticData } } as never);

	expect(staticData).toEqual({ 'node:B': a, 'node:A': b, 'node:D': c, ...others });
});

describe('an edit that is published', () => {
	it('during a poll makes no event fire twice', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated');
		const { id } = act.addLead();
		trigger.intercept = async (request, send) => {
			trigger.intercept = undefined;
			await trigger.publish();
			return send(request);
		};

		await minutes(3, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('during a long outage is accepted, and loses nothing', async () => {
		const { clinic, clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated');
		await clinic.goDown();
		await minutes(1, trigger);
		const { id } = act.addLead();
		clock.advance(HOUR);

		await trigger.publish();
		await clinic.comeUp();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('starts no empty execution where n8n saves the state anyway', async () => {
		const { start, minutes } = await useTriggers();
		const trigger = await start('leadCreated');
		await minutes(1, trigger);

		await trigger.publish({ filters: { leadType: 'referral' } });

		expect(trigger.executions).toEqual([]);
	});
});

it("ignores the last run's state while the save of a new start has not landed", async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const options = { afterLongPause: 'startFromNow' };
	const trigger = await start('leadCreated', { options }, 'scheduler');
	const lastRun = trigger.saved;
	act.addLead();
	clock.advance(30 * DAY);

	await trigger.activate();
	trigger.saved = lastRun;
	await minutes(1, trigger);
	const { id } = act.addLead();
	await trigger.restart();
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});

describe('the credential', () => {
	it('starts afresh for another clinic', async () => {
		const first = await useTriggers();
		const second = await useTriggers();
		const trigger = await first.start('leadCreated');
		await first.minutes(1, trigger);
		second.act.addLead();

		trigger.credentials = second.credentials;
		await second.minutes(1, trigger);
		const { id } = second.act.addLead();
		await trigger.restart();
		await second.minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('carries on with a new client of the same clinic', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated');
		clinic.revokeClient(clinic.credentials.clientId);
		await minutes(1, trigger);
		const { id } = act.addLead();

		trigger.credentials = { ...clinic.addClient() };
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});
