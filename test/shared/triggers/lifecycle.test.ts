import { DAY, HOUR, MINUTE } from '../../../sandbox/clinic/time';
import { MODES } from './host';
import { useTriggers } from './useTriggers';

describe.each(MODES)('with n8n saving state in the %s way', (mode) => {
	it('starts afresh with no flood when a filter changes, and survives a kill right after', async () => {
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

	it('releases nothing that happened while the workflow was switched off', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		clock.advance(HOUR);
		act.addLead();
		clock.advance(HOUR);

		await trigger.activate();
		await minutes(1, trigger);
		const { id } = act.addLead();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('releases nothing either from a poll that was under way at the switching', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		await minutes(1, trigger);
		act.addLead();
		let switchingOn;
		trigger.intercept = (request, send) => {
			trigger.intercept = undefined;
			clock.advance(2000);
			switchingOn = trigger.activate();
			return send(request);
		};

		await minutes(1, trigger);
		await expect(switchingOn).resolves.toBe(trigger);
		await minutes(1, trigger);
		const { id } = act.addLead();
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('releases nothing either when switching on failed at first', async () => {
		const { clinic, clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		clock.advance(HOUR);
		act.addLead();
		clock.advance(HOUR);
		clinic.disableClient(clinic.credentials.clientId);
		await expect(trigger.activate()).rejects.toThrow('did not allow');

		// n8n 2 keeps such a workflow published, so the next attempt comes as an edit.
		clinic.restoreClient(clinic.credentials.clientId);
		await trigger.publish();
		const { id } = act.addLead();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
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

it('releases nothing at a restart that follows a failed attempt to switch on', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	const trigger = await start('leadCreated');
	act.addLead();
	clock.advance(HOUR);
	clinic.disableClient(clinic.credentials.clientId);
	await expect(trigger.activate()).rejects.toThrow('did not allow');

	clinic.restoreClient(clinic.credentials.clientId);
	await trigger.restart();
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([]);
});

it("ignores the last run's state while the save of a new start has not landed", async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const trigger = await start('leadCreated', {}, 'scheduler');
	const lastRun = trigger.saved;
	act.addLead();
	clock.advance(HOUR);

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
