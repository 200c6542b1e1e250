import type { FaultKind } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import { fixedId } from '../../../sandbox/clinic/seed/ids';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { seededRandom } from '../../support/random';
import { byId } from '../../support/steps';
import { CASES, DATED_EVENTS } from './cases';
import { changingLists, MODES } from './host';
import { detailsIn } from './patientData';
import { useTriggers } from './useTriggers';

// HISTORIES=50 runs that many seeds for each event. A failure's title names its seed.
const HISTORIES = Number(process.env.HISTORIES ?? 1);
const STEPS = 30;
const RECORDS = 14;
const FAULTS: FaultKind[] = ['serverError', 'gatewayHtml', 'htmlOk', 'dropAfter', 'expireToken'];

// The modes take turns, so each kind of source meets all three if it has three histories.
const KINDS_OF_SOURCE = {
	bookingWindows: ['bookingCanceled', 'bookingCreated', 'bookingEnded'],
	comparedWindows: ['bookingRescheduled', 'bookingStatusChanged', 'bookingChanged'],
	lastingStates: ['bookingStartsSoon', 'recallOverdue', 'bookingStartsSoon'],
	sweeps: ['patientCreated', 'leadCreated', 'invoiceCreated'],
	documents: ['letterCreated', 'noteCreated', 'taskCompleted'],
	awaitedStates: ['leadConverted', 'paymentRefunded', 'leadConverted'],
	updates: ['patientUpdated', 'leadUpdated', 'invoiceUpdated'],
	members: ['listMemberAdded', 'listMemberRemoved', 'listMemberRemoved'],
	comparedSweeps: ['leadStageChanged', 'invoiceStatusChanged', 'invoiceStatusChanged'],
	listsSince: ['paymentReceived', 'testResultCreated', 'testResultCreated'],
	perPatient: ['formCompleted', 'formOverdue', 'formCompleted'],
	batches: ['importBatchFinished', 'importBatchFinished', 'importBatchFinished'],
};
const events = Object.values(KINDS_OF_SOURCE).flat();

/** Settings that go back and forth, and that all of a history's events pass. */
function editOf(event: string, count: number, options: object) {
	const either = <T>(a: T, b: T) => (count % 2 ? a : b);
	const { table } = CASES[event];
	const watched = { patientUpdated: 'email', leadUpdated: 'notes', invoiceUpdated: 'charges' }[
		event
	];
	if (watched) return { watchedFields: either([watched], []) };
	if (table === 'leads') return { filters: either({ leadType: 'inquiry' }, {}) };
	if (table === 'formResponses') return { daysAhead: either(40, 30) };
	return {
		statuses:
			event === 'invoiceStatusChanged'
				? either(['overdue'], [])
				: CASES[event].parameters?.statuses,
		filters: table === 'bookings' ? either({ clinicianId: byId(SEED.clinicians.okafor) }, {}) : {},
		options: { ...options, daysAhead: either(70, 55), extraStatuses: either('settled', '') },
	};
}

it('covers every event', () => {
	expect(new Set(events)).toEqual(new Set(Object.keys(CASES)));
});

const histories = events.flatMap((event, index) =>
	Array.from({ length: HISTORIES }, (_, count) => {
		const seed = index + 100 * count;
		return { event, seed, mode: MODES[seed % MODES.length] };
	}),
);

it.each(histories)('finds each $event exactly once (seed $seed, $mode)', async (history) => {
	const { event, seed, mode } = history;
	const { prepare, happen, table, isRemoval } = CASES[event];
	const random = seededRandom(seed);
	const { clinic, clock, act, start, minutes } = await useTriggers({
		rateLimits: false,
		clockOffsetMs: random.int(-15, 15) * MINUTE,
		quirks: { maxPageSize: random.int(2, 5), cursorOnLastPage: random.chance(0.5) },
	});
	// Lists are in the order of their ids, so a history can only be replayed with the same ones.
	const waiting = Array.from({ length: RECORDS }, (_, index) => fixedId(`${seed}/${index}`));
	for (const id of waiting) prepare?.(clinic, id, random.int(15, 50));
	const old = waiting.splice(0, 3);
	const startFrom = stamp(clinic.now() - HOUR);
	for (const id of old) happen(clinic, id);
	clock.advance(5000);

	const options = { maxRequests: random.int(5, 9), daysAhead: 55, daysBack: 0 };
	const hasHistory = DATED_EVENTS.includes(event) && random.chance(0.5);
	if (hasHistory) Object.assign(options, { startFrom });
	const trigger = await start(event, { options }, mode);
	await minutes(6, trigger);

	// Pages come in any order, and a shifting list may hide a record from one pass.
	const hidden = new Set<unknown>();
	// How many pages are read depends on the time of day, which must not change the moves.
	const paging = seededRandom(seed);
	trigger.intercept = changingLists(({ data }) => ({
		data: paging
			.shuffle(data)
			.filter(({ id }) => hidden.has(id) || paging.chance(0.8) || !hidden.add(id)),
	}));
	clinic.faults.random({ seed, rate: 0.15, kinds: FAULTS });

	const happened = hasHistory ? [...old] : [];
	let edits = 0;
	const moves = {
		happen() {
			for (const id of waiting.splice(0, random.int(1, 3))) {
				const late = { visibleAt: clinic.now() + random.int(0, 5 * MINUTE) };
				happen(clinic, id, random.chance(0.5) ? late : {}, random.int(15, 50));
				happened.push(id);
			}
		},
		edit: () => isRemoval || act.edit(table, random.pick([...old, ...happened]), {}),
		poll: () => minutes(random.int(1, 3), trigger),
		overlap: () => Promise.all([trigger.poll(), trigger.poll()]),
		throttle: () => clinic.faults.add({ kind: 'rateLimit', skip: random.int(0, 3) }),
		publish: () => trigger.publish(),
		async change() {
			// An edit that meets an answer from something else than this API is refused.
			clinic.faults.clear();
			await trigger.publish(editOf(event, ++edits, options));
			clinic.faults.random({ seed: seed + edits, rate: 0.15, kinds: FAULTS });
		},
		async pause() {
			moves.happen();
			clock.advance(random.pick([MINUTE, HOUR, DAY / 4]));
			if (random.chance(0.5)) trigger.restartWhileOff();
			clinic.faults.clear();
			await trigger.activate();
			clinic.faults.random({ seed: seed + ++edits, rate: 0.15, kinds: FAULTS });
		},
		async kill() {
			clock.advance(random.pick([MINUTE, HOUR, DAY / 4]));
			await trigger.restart();
		},
		async dropResult() {
			// Without the scheduler, n8n drops a result only together with the state that it changed.
			trigger.dropsNextResult = mode !== 'default';
			await minutes(1, trigger);
		},
	};
	const choices = [...Object.values(moves), moves.happen, moves.poll, moves.poll];
	for (let step = 0; step < STEPS; step++) {
		await random.pick(choices)();
		expect(detailsIn(trigger.saved, clinic)).toEqual([]);
	}

	clinic.faults.clear();
	for (let wait = 0; wait < 8; wait++) {
		clock.advance(2 * MINUTE);
		await minutes(1, trigger);
	}

	expect(happened.length).toBeGreaterThan(0);
	expect([...trigger.ids].sort()).toEqual(happened.sort());
	expect(new Set(trigger.items.map(({ event_id }) => event_id)).size).toBe(happened.length);
});
