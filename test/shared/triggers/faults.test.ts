import { SEED } from '../../../sandbox/clinic';
import { MINUTE } from '../../../sandbox/clinic/time';
import { FORBIDDEN, UNKNOWN_ID } from '../../support/mishaps';
import { byId } from '../../support/steps';
import { MODES, TriggerHost } from './host';
import { sorted, useTriggers } from './useTriggers';

TriggerHost.usesHttpHelper = true;

describe('at activation', () => {
	it.each([
		[
			'bookingCanceled',
			{ filters: { clinicianId: byId('Dr Okafor') } },
			"'Clinician' is not an ID",
		],
		['bookingCanceled', { filters: { serviceId: byId('') } }, "'Service' is empty"],
		['bookingCanceled', { options: { daysAhead: 0 } }, "'Days Ahead' is out of range"],
		['bookingStartsSoon', { hoursBefore: 'soon' }, "'Hours Before Start' is not a number"],
		['bookingEnded', { hoursAfter: -1 }, "'Hours After End' is out of range"],
		['formCompleted', { watch: 'chosen' }, "'Patients' is empty"],
		['formCompleted', { watch: 'list' }, "'List' is empty"],
		['importBatchFinished', { options: { importBatchIds: '../token' } }, 'is not an ID'],
		['importBatchFinished', { options: { onlyChosenBatches: true } }, 'Give at least one ID'],
	])('%s refuses %j before any request', async (event, parameters, message) => {
		const { clinic, host } = await useTriggers();

		await expect(host(event, parameters).activate()).rejects.toThrow(message);
		await expect(host(event, parameters).fetchTestEvent()).rejects.toThrow(/^'/);
		expect(clinic.requests).toEqual([]);
	});

	it('names a wrong secret on each of n8n’s tries, and keeps no state', async () => {
		const { host } = await useTriggers();
		const trigger = host('leadCreated');
		trigger.credentials = { ...trigger.credentials, clientSecret: 'wrong' };

		for (let tries = 0; tries < 2; tries++) {
			await expect(trigger.activate()).rejects.toThrow('did not accept the client ID and secret');
		}
		await expect(trigger.fetchTestEvent()).rejects.toThrow('did not accept the client ID');
		expect(trigger.saved).toEqual({});
	});

	it('names a missing scope', async () => {
		const { clinic, host } = await useTriggers();
		const trigger = host('invoiceStatusChanged');
		trigger.credentials = { ...clinic.addClient({ scopes: ['patients.read'] }) };

		await expect(trigger.activate()).rejects.toThrow('"invoices.read"');
	});

	it('says when the address is not this API', async () => {
		const { clinic, host } = await useTriggers();
		clinic.faults.add({ kind: 'htmlOk' });

		await expect(host('leadCreated').activate()).rejects.toThrow('did not come from this API');
	});

	it('refuses a published edit that is wrong', async () => {
		const { start } = await useTriggers();
		const trigger = await start('formCompleted');
		const listId = byId(UNKNOWN_ID);

		await expect(trigger.publish({ watch: 'list', listId })).rejects.toThrow('did not find');
	});
});

describe('the first poll after a restart', () => {
	it.each(['revoked client', 'wrong parameter', 'newer state', 'state damaged far in'])(
		'does not throw for a %s, and the next one does',
		async (fault) => {
			const { clinic, start, minutes } = await useTriggers();
			const trigger = await start('leadCreated');
			if (fault === 'revoked client') clinic.revokeClient(clinic.credentials.clientId);
			if (fault === 'wrong parameter') trigger.parameters.options = { maxRequests: 'many' };
			if (fault === 'newer state') trigger.saved = { checkpoint: { version: 99 } };
			if (fault === 'state damaged far in')
				Object.assign(trigger.saved.checkpoint as object, { seen: [7] });

			await trigger.restart();
			await minutes(1, trigger);

			expect(trigger.errors).toHaveLength(1);
		},
	);
});

describe.each(MODES)('later, in the %s mode', (mode) => {
	it('resumes at the page that failed, and emits what it had', async () => {
		const { clinic, act, start, minutes } = await useTriggers({ quirks: { maxPageSize: 2 } });
		const trigger = await start('leadCreated', {}, mode);
		for (let count = 0; count < 8; count++) act.addLead();
		clinic.faults.add({ kind: 'gatewayHtml', skip: 2 });

		expect(await minutes(1, trigger)).toEqual([3]);
		expect(trigger.ids).toHaveLength(4);
		const failed = clinic.requests.length - 1;
		await minutes(1, trigger);

		expect(clinic.requests[failed + 1].query).toEqual(clinic.requests[failed].query);
		expect(new Set(trigger.ids).size).toBe(8);
		expect(trigger.ids).toHaveLength(8);
		expect(trigger.errors).toEqual([]);
	});

	it('ends at a 429 without sleeping, and sends nothing until Retry-After has passed', async () => {
		const { clinic, clock, act, start, prepare, minutes } = await useTriggers();
		const id = prepare('bookingCanceled');
		const trigger = await start('bookingCanceled', {}, mode);
		clock.advance(5 * MINUTE);
		act.cancelBooking(id);
		clinic.faults.add({ kind: 'rateLimit', retryAfter: 90 });

		const began = Date.now();
		expect(await minutes(2, trigger)).toEqual([1, 0]);
		expect(Date.now() - began).toBeLessThan(2 * MINUTE + 20_000);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
		expect(trigger.errors).toEqual([]);
	});

	it('reports a refusal at once and every 15 minutes, then catches up', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		clinic.disableClient(clinic.credentials.clientId);
		await minutes(1, trigger);
		expect(trigger.errors).toMatchObject([{ message: expect.stringContaining('did not allow') }]);
		const { id } = act.addLead();

		await minutes(16, trigger);
		clinic.restoreClient(clinic.credentials.clientId);
		await minutes(1, trigger);

		expect(trigger.errors).toHaveLength(2);
		expect(trigger.ids).toEqual([id]);
		const shown = JSON.stringify([trigger.errors, trigger.saved]);
		for (const secret of [clinic.credentials.clientSecret, ...clinic.issuedTokens]) {
			expect(shown).not.toContain(secret);
		}
	});

	it('reports an outage once it has lasted 10 minutes', async () => {
		const { clinic, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		await clinic.goDown();

		await minutes(9, trigger);
		expect(trigger.errors).toEqual([]);
		await minutes(2, trigger);

		expect(trigger.errors).toMatchObject([
			{ message: expect.stringMatching(/failing for 10 minutes. The API could not be reached/) },
		]);
	});
});

describe('a state that cannot be read', () => {
	it.each([
		[{ version: 99, anything: [] }, 'saved by a newer version'],
		[{ version: 1, ledger: 'x' }, 'damaged'],
		['text', 'damaged'],
	])(
		'%j is reported and left alone until the workflow is switched on',
		async (checkpoint, text) => {
			const { act, start, minutes } = await useTriggers();
			const trigger = await start('leadCreated');
			trigger.saved = { checkpoint };
			await trigger.restart();

			expect(await minutes(2, trigger)).toEqual([0, 0]);
			expect(trigger.errors).toMatchObject([{ message: expect.stringContaining(text) }]);
			expect(trigger.saved).toEqual({ checkpoint });

			await trigger.activate();
			const { id } = act.addLead();
			await minutes(1, trigger);
			expect(trigger.ids).toEqual([id]);
		},
	);
});

describe('a failure', () => {
	const options = { daysBack: 1, daysAhead: 25 };
	const refusing =
		(text: string): TriggerHost['intercept'] =>
		async (request, send) =>
			request.url.includes(text)
				? { statusCode: 403, headers: {}, body: Buffer.from(JSON.stringify(FORBIDDEN.body)) }
				: send(request);

	it('is raised although every poll has something to emit', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('bookingCanceled', { filters: { includeRecalls: true }, options });
		trigger.intercept = refusing('recall_canceled');

		const ids = [];
		for (let count = 0; count < 8; count++) {
			ids.push(act.cancelBooking(act.addBooking().id).id);
			await minutes(1, trigger);
		}

		expect(trigger.errors).toMatchObject([{ message: expect.stringContaining('did not allow') }]);
		expect(sorted(trigger.ids)).toEqual(sorted(ids));
	});

	it('to read the names of stages is raised, and stops no lead', async () => {
		const { act, start, minutes } = await useTriggers();
		const { id } = act.addLead();
		const trigger = await start('leadStageChanged');
		trigger.intercept = refusing('lead_pipelines');

		act.moveLead(id, SEED.stages.contacted);
		await minutes(2, trigger);

		expect(trigger.items).toMatchObject([
			{ id, previous_stage_id: SEED.stages.new, previous_stage_name: null },
		]);
		expect(trigger.errors).toHaveLength(1);
	});

	it.each([false, true])(
		'to read an included patient holds the event back (restart: %s)',
		async (restarts) => {
			const { act, start, minutes } = await useTriggers();
			const trigger = await start(
				'paymentReceived',
				{ options: { includePatient: true } },
				'durable',
			);
			trigger.intercept = refusing('/v1/patients');
			const { id } = act.addPayment();
			await minutes(2, trigger);
			expect([trigger.ids, trigger.errors.length]).toEqual([[], 1]);

			trigger.intercept = undefined;
			if (restarts) await trigger.restart();
			await minutes(2, trigger);

			expect(trigger.items).toMatchObject([{ id, patient_name: expect.stringContaining('Alex') }]);
		},
	);

	it('says plainly that the API has no list of tasks', async () => {
		const { start } = await useTriggers({ quirks: { lacksLaterRevision: true } });

		await expect(start('taskCompleted')).rejects.toThrow(/cannot list.*later revisions/);
	});
});
