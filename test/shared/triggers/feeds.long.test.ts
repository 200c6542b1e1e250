import { API } from '../../../nodes/shared/model/api';
import type { FaultKind } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import { fixedId } from '../../../sandbox/clinic/seed/ids';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { seededRandom } from '../../support/random';
import { byId } from '../../support/steps';
import { CASES } from './cases';
import type { TriggerHost } from './host';
import { MODES } from './host';
import { ORDERS, sum, past } from './lists';
import { fiveRequests, many, sorted, useTriggers } from './useTriggers';

const SINCE = API.bookings.list.sinceFilter;

describe('triggers that follow one list', () => {
	// HISTORIES=50 runs that many seeds for each event. A failure's title names its seed.
	const HISTORIES = Number(process.env.HISTORIES ?? 1);
	const FAULTS: FaultKind[] = ['serverError', 'htmlOk', 'dropAfter', 'expireToken'];
	const { okafor, rahman } = SEED.clinicians;
	const kindsOf = (field: string, filter: string, values: string[], given = (v): unknown => v) =>
		values.map((value) => ({ fields: { [field]: value }, filters: { [filter]: given(value) } }));
	const leads = kindsOf('lead_type', 'leadType', ['inquiry', 'referral']);
	const visits = kindsOf('clinician_id', 'clinicianId', [okafor, rahman], byId);
	const forms = kindsOf(
		'digital_form_id',
		'digitalFormId',
		[SEED.forms.intake, SEED.forms.scored],
		byId,
	);
	// The orders of lists take turns, so three histories in a row meet them all.
	const EVENTS = [
		['leadCreated', leads] as const,
		...many(3, () => ['leadStageChanged', leads] as const),
		['bookingCanceled', visits] as const,
		['bookingRescheduled', visits] as const,
		['formCompleted', forms] as const,
	];
	const histories = EVENTS.flatMap(([event, kinds], index) =>
		Array.from({ length: HISTORIES }, (_, count) => {
			const seed = index + 100 * count;
			return { event, kinds, seed, order: ORDERS[seed % ORDERS.length] };
		}),
	);

	it.each(histories)(
		'each get every $event once as they join, leave, lag, pause and restart (seed $seed, $order)',
		async ({ event, kinds, seed, order }) => {
			const { prepare, happen, table } = CASES[event];
			const random = seededRandom(seed);
			const { clinic, clock, act, start } = await useTriggers({
				rateLimits: false,
				quirks: { maxPageSize: 6, listOrder: order },
			});
			if (table === 'leads') past(clinic, 30, (fields) => act.addLead(fields));
			const waiting = Array.from({ length: 10 }, (_, index) => ({
				id: fixedId(`${seed}/${index}`),
				kind: random.pick(kinds),
			}));
			for (const { id, kind } of prepare ? waiting : []) {
				prepare(clinic, id, random.int(15, 50));
				act.edit(table, id, kind.fields);
			}

			type Member = { host: TriggerHost; kind?: object; every: number; expected: string[] };
			const [members, paused, gone]: Member[][] = [[], [], []];
			let minute = 0;
			async function pass(minutes: number, all = false) {
				for (const end = minute + minutes; minute < end; minute++) {
					const due = random.shuffle(members.filter(({ every }) => all || minute % every === 0));
					clock.advance(MINUTE / 2);
					const together = due.splice(0, random.int(0, 3));
					await Promise.all(together.map(({ host }) => host.poll()));
					clock.advance(MINUTE / 2);
					for (const { host } of due) await host.poll();
				}
			}
			const moves = {
				async join() {
					// A change before the first reading ends is lost, so that goes without faults.
					clinic.faults.clear();
					await pass(2);
					const kind = random.pick([undefined, ...kinds]);
					const options = { maxRequests: random.int(5, 9), daysAhead: 55, daysBack: 0 };
					const host = await start(
						event,
						{ filters: kind?.filters ?? {}, options },
						random.pick(MODES),
					);
					members.push({ host, kind, every: random.pick([1, 1, 4]), expected: [] });
					await pass(5, true);
					clinic.faults.random({ seed: seed + minute, rate: 0.1, kinds: FAULTS });
				},
				leave: () => members.length > 2 && gone.push(...members.splice(random.int(0, 2), 1)),
				happen() {
					for (const { id, kind } of waiting.splice(0, random.int(1, 2))) {
						happen(clinic, id, kind.fields as object, random.int(15, 50));
						for (const each of [...members, ...paused])
							if ((each.kind ?? kind) === kind) each.expected.push(id);
					}
				},
				poll: () => pass(random.int(1, 3)),
				restartOne: () => random.pick(members).host.restart({ losesFeeds: false }),
				async pauseOne() {
					const [member] = members.splice(random.int(0, members.length - 1), 1);
					paused.push(member);
					moves.happen();
					await pass(random.pick([2, 20]));
					members.push(...paused.splice(0));
					clinic.faults.clear();
					await member.host.activate();
				},
				async restartAll() {
					clock.advance(random.pick([MINUTE, HOUR]));
					for (const [index, { host }] of members.entries())
						await host.restart({ losesFeeds: index === 0 });
				},
				async dropResult() {
					const { host } = random.pick(members);
					host.dropsNextResult = host.mode !== 'default';
					await pass(1, true);
				},
			};
			for (let count = 0; count < 3; count++) await moves.join();
			const choices = [...Object.values(moves), moves.happen, moves.happen, moves.poll, moves.poll];
			for (let count = 0; count < 14; count++) await random.pick(choices)();
			while (waiting.length > 0 && members.every(({ expected }) => !expected[0])) moves.happen();

			clinic.faults.clear();
			await pass(10, true);

			expect(members.flatMap(({ expected }) => expected)).not.toEqual([]);
			for (const { host, expected } of members) expect(sorted(host.ids)).toEqual(sorted(expected));
			for (const { host, expected } of gone) {
				expect(sorted(host.ids)).toEqual(sorted(expected.filter((id) => host.ids.includes(id))));
			}
		},
	);

	it.each(['bookingCanceled', 'leadCreated', 'formCompleted'])(
		'cost no more than one, whatever their filters and ranges: %s',
		async (event) => {
			const { act, start, minutes, staggeredMinutes, sent } = await useTriggers({
				quirks: { maxPageSize: 1 },
			});
			many(12, () => act.addLead());
			const options = (count: number) => ({ maxRequests: 7, daysAhead: 100 - count });
			const triggers = [await start(event, { options: options(0) })];
			await minutes(4, ...triggers);
			const alone = sum(await minutes(8, ...triggers));

			for (let count = 1; count < 6; count++)
				triggers.push(await start(event, { options: options(count) }));
			await minutes(8, ...triggers);
			const earlier = sent('GET').length;
			await staggeredMinutes(8, triggers);

			expect(sent('GET').length - earlier).toBeLessThanOrEqual(1.1 * alone);
			expect(sent('GET').length - earlier).toBeGreaterThan(alone / 2);
		},
	);

	it('make a short look no more often for polling at every second of the minute', async () => {
		const { clinic, act, start, minutes, staggeredMinutes, sent } = await useTriggers();
		const start_time = stamp(clinic.now() + 5 * DAY);
		many(70, () => act.addBooking({ patient_id: act.addPatient().id, start_time }));
		const triggers = [];
		while (triggers.length < 12) triggers.push(await start('formCompleted', fiveRequests));
		await minutes(1, ...triggers);
		const looks = () => sent('GET', '/v1/bookings').filter(({ query }) => query[SINCE]);
		const earlier = looks().length;

		await staggeredMinutes(8, triggers);

		// Each look for new bookings takes two requests, and one trigger makes it every two minutes.
		const times = looks()
			.slice(earlier)
			.map(({ at }) => at)
			.filter((_, index) => index % 2 === 0);
		const rests = times.slice(1).map((at, index) => at - times[index]);
		expect(rests.length).toBeGreaterThan(1);
		expect(Math.min(...rests)).toBeGreaterThan((2 * MINUTE) / 1.08);
	});

	it('all start, although there are more of them than requests', async () => {
		const { clock, act, host, minutes } = await useTriggers();
		const triggers = many(8, () => host('leadCreated'));
		for (const trigger of triggers) {
			trigger.credentials = { ...trigger.credentials, requestsPerMinute: 4 };
			await trigger.activate();
		}
		clock.advance(2000);

		const { id } = act.addLead();
		await minutes(2, ...triggers);

		expect(triggers.map(({ ids }) => ids)).toEqual(many(8, () => [id]));
	});

	it('each read all of it, although one polls too seldom to keep step', async () => {
		const { act, start, minutes } = await useTriggers({ quirks: { maxPageSize: 1 } });
		const ids = many(25, () => act.addLead({ created_at: '2020-01-01T00:00:00Z' }).id);
		const quick = await start('leadUpdated', fiveRequests);
		const slow = await start('leadUpdated', fiveRequests);
		// The slow one always finds the other's sweep at the same page.
		async function sweeps(count: number) {
			for (let sweep = 0; sweep < count; sweep++) {
				await minutes(2, quick);
				await minutes(1, quick, slow);
				await minutes(2, quick);
			}
		}
		await sweeps(10);

		for (const id of ids) act.updateLead(id, { presenting_problem: 'Knee' });
		await sweeps(10);

		for (const trigger of [quick, slow]) expect(sorted(trigger.ids)).toEqual(sorted(ids));
	});

	it('all hear of a failure that only one of them met', async () => {
		const { clinic, start, minutes } = await useTriggers();
		const triggers = [await start('leadCreated'), await start('leadUpdated')];
		await minutes(1, ...triggers);
		clinic.faults.add({ kind: 'serverError', times: 99 });

		expect(await minutes(12, ...triggers)).toEqual(many(12, () => 1));
		expect(triggers.map(({ errors }) => errors.length)).toEqual([1, 1]);
	});

	it('show nothing to a credential that may not read it', async () => {
		const { act, start, minutes } = await useTriggers();
		const triggers = [await start('leadCreated'), await start('leadCreated')];
		triggers[1].credentials = { ...triggers[1].credentials, scope: 'patients.read' };
		await minutes(1, ...triggers);

		const { id } = act.addLead();
		await minutes(2, ...triggers);

		expect(triggers.map(({ ids }) => ids)).toEqual([[id], []]);
	});
});
