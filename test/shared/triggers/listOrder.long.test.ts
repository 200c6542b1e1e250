import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { ORDERS, sum, past } from './lists';
import { fiveRequests, many, sorted, useTriggers } from './useTriggers';

describe.each(ORDERS.slice(0, 2))('a long list that comes %s', (listOrder) => {
	const quirks = { maxPageSize: 3, listOrder };

	it('has its new end read at every poll, also after a restart', async () => {
		const { clinic, clock, act, start, minutes } = await useTriggers({ quirks });
		past(clinic, 120, (fields) => act.addPatient(fields));
		const trigger = await start('patientCreated', fiveRequests);
		await minutes(16, trigger);

		const ids = [];
		for (let round = 0; round < 3; round++) {
			ids.push(...many(2, () => act.addPatient().id));
			if (round === 2) await trigger.restart();
			await minutes(1, trigger);
			expect(sorted(trigger.ids)).toEqual(sorted(ids));
		}
		clock.advance(20 * MINUTE);
		await minutes(2, trigger);
		expect(sum(await minutes(7, trigger))).toBeLessThan(14);
	});

	it('costs six triggers what it costs one', async () => {
		const { clinic, act, start, minutes, staggeredMinutes, sent } = await useTriggers({ quirks });
		past(clinic, 24, (fields) => act.addPatient(fields));
		const triggers = [await start('patientCreated')];
		await minutes(2, ...triggers);
		const alone = sum(await minutes(14, ...triggers));
		while (triggers.length < 6) {
			triggers.push(await start('patientCreated'));
			await minutes(1, ...triggers);
		}
		await minutes(7, ...triggers);

		const earlier = sent('GET').length;
		await staggeredMinutes(14, triggers);

		expect(sent('GET').length - earlier).toBeLessThanOrEqual(1.1 * alone);
	});

	it('has its recent records read often, and the old ones behind them', async () => {
		const { clinic, act, start, minutes } = await useTriggers({ quirks });
		const ids = past(clinic, 450, (fields) => act.addInvoice({ ...fields, line_items: [] }).id);
		const trigger = await start('invoiceStatusChanged', { options: { maxRequests: 10 } });
		await minutes(22, trigger);

		for (const id of [ids[425], ids[0], ids[200]]) act.setInvoiceStatus(id, 'paid');
		await minutes(9, trigger);
		expect(trigger.ids).toContain(ids[425]);
		await minutes(14, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted([ids[425], ids[0], ids[200]]));
	});

	it('has its newest records noted first', async () => {
		const { clinic, act, start, minutes } = await useTriggers({ quirks });
		const ids = past(clinic, 450, (fields) => act.addInvoice({ ...fields, line_items: [] }).id);
		act.addPayment({ invoice_id: ids[430], paid_at: stamp(clinic.now() - 40 * DAY) });
		const trigger = await start('invoiceStatusChanged');
		await minutes(1, trigger);

		act.setInvoiceStatus(ids[449], 'overdue');
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([ids[449]]);
	});

	it('still shows a new record that is out of order', async () => {
		const { clinic, clock, act, start, minutes } = await useTriggers({ quirks });
		const ids = past(clinic, 60, (fields) => act.addLead(fields).id);
		const trigger = await start('leadCreated');
		await minutes(2, trigger);

		act.edit('leads', ids[30], { created_at: stamp(clinic.now()) });
		await minutes(1, trigger);
		expect(trigger.ids).toEqual([]);
		clock.advance(HOUR);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([ids[30]]);
	});
});

it('goes on when the record is gone that marked the new end', async () => {
	const quirks = { maxPageSize: 3, listOrder: 'oldestFirst' } as const;
	const { clinic, act, start, minutes } = await useTriggers({ quirks });
	const ids = past(clinic, 60, (fields) => act.addLead(fields).id);
	const trigger = await start('leadCreated');
	await minutes(1, trigger);

	act.remove('leads', ids[56]);
	const { id } = act.addLead();

	expect(Math.max(...(await minutes(2, trigger)))).toBeLessThan(5);
	expect(trigger.ids).toEqual([id]);
});

it('gives a first reading more than a routine sweep', async () => {
	const { act, host, minutes, sent } = await useTriggers({ quirks: { maxPageSize: 1 } });
	many(15, () => act.addLead());
	many(150, () => act.addInvoice());
	const [routine, first] = ['leadCreated', 'invoiceStatusChanged'].map((event) => host(event));
	for (const each of [routine, first])
		each.credentials = { ...each.credentials, requestsPerMinute: 30 };
	await minutes(2, await routine.activate());
	await minutes(2, routine, await first.activate());

	const counts = () => ['/v1/leads', '/v1/invoices'].map((path) => sent('GET', path).length);
	const before = counts();
	await minutes(4, routine, first);
	const [leads, invoices] = counts().map((count, index) => count - before[index]);

	expect(leads).toBeGreaterThan(0);
	expect(invoices).toBeGreaterThan(2 * leads);
});
