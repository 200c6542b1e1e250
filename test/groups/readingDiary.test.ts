import { DateTime } from 'luxon';
import { NodeHelpers } from 'n8n-workflow';

import { SEED } from '../../sandbox/clinic';
import { nodeTypes } from '../support/nodeTypes';
import { byId, byName, step } from '../support/steps';
import { nodeFor, workflowOf } from '../support/workflows';
import { london, day, at, utc, shown, book, open, EACH_PATIENT, withPatients } from './diary';

const { patients, variants, clinicians, bookings } = SEED;

describe('Get Many', () => {
	const list = (parameters) => step('booking.getAll', parameters);
	const range = { startTimeFrom: day(), startTimeTo: day(40) };

	it('reads the same $today at both ends as that whole day, for payments too', async () => {
		const { run, sent } = await open();
		const today = '={{ $today }}';
		await run(list({ startTimeFrom: today, startTimeTo: today }));
		await run(step('payment.getAll', { filters: { paidAtFrom: today, paidAtTo: today } }));

		const written = DateTime.now().setZone('America/New_York').toISODate();
		const start = DateTime.fromISO(written, { zone: 'Europe/London' });
		const [from, to] = [start, start.endOf('day').startOf('second')].map((each) =>
			each.toUTC().toISO({ suppressMilliseconds: true }),
		);
		expect(sent('GET').map(({ query }) => query)).toMatchObject([
			{ start_time_from: from, start_time_to: to },
			{ paid_at_from: from, paid_at_to: to },
		]);
	});

	it('takes several statuses, in order of time and before the limit', async () => {
		const { run, add } = await open();
		const ids = ['canceled', 'unconfirmed', 'arrived', 'confirmed'].map((status, index) =>
			add({ status, start_time: utc('09:00', index * 12) }),
		);
		const found = async (statuses, rest: object = range) =>
			(await run(list({ ...rest, filters: { statuses } }))).json.map(({ id }) => id);

		expect(await found(['confirmed', 'unconfirmed'], { ...range, limit: 2 })).toEqual([
			ids[1],
			ids[3],
		]);
		expect(await found(['awaiting_recall', 'arrived'])).toEqual([ids[2], bookings.recall]);
		expect(await found(['awaiting_recall', 'overdue_for_recall'], {})).toEqual([
			bookings.recall,
			bookings.overdueRecall,
		]);
		expect((await run(list({ ...range, filters: { statuses: [] } }))).error.message).toContain(
			"'Statuses' is empty",
		);
	});

	it('leaves out canceled visits in a new node, and not in a saved one', async () => {
		const { run, add } = await open();
		const [canceled, confirmed] = ['canceled', 'confirmed'].map((status, index) =>
			add({ status, start_time: utc('09:00', index) }),
		);
		const found = async (rest) => (await run(list({ ...range, ...rest }))).json.map(({ id }) => id);

		expect(await found({ limit: 1 })).toEqual([confirmed]);
		expect(await found({ filters: {} })).toEqual([canceled, confirmed]);
		for (const chosen of [{ status: 'canceled' }, { statuses: ['canceled'] }])
			expect(await found({ filters: { leaveOutCanceled: true, ...chosen } })).toEqual([canceled]);
	});

	it('has the editor flag an empty From and To, unless only recalls are listed', () => {
		const flagged = (each) => {
			const [node] = Object.values(workflowOf([nodeFor(each)]).nodes);
			const { description } = nodeTypes.getByNameAndVersion(node.type);
			const issues = NodeHelpers.getNodeParametersIssues(description.properties, node, description);
			return Object.keys(issues?.parameters ?? {});
		};
		const both = ['startTimeFrom', 'startTimeTo'];

		expect(flagged(list({}))).toEqual(both);
		expect(flagged(list({ filters: { statuses: ['confirmed', 'awaiting_recall'] } }))).toEqual(
			both,
		);
		expect(flagged(list({ filters: { statuses: ['awaiting_recall'] } }))).toEqual([]);
		expect(flagged(list({ filters: { status: 'awaiting_recall' } }))).toEqual([]);
	});
});

describe('Booking > Find', () => {
	const find = (parameters = {}) =>
		step('booking.find', { patientId: byId(patients.wei), ...parameters });

	it.each([
		['next', 1],
		['last', -1],
	])(
		'gives the %s real visit within a year, even where the API ignores the patient',
		async (which, sign) => {
			const { run, add } = await open({ ignoreFilters: ['patient_id'] });
			const visit = (days, status) =>
				add({
					patient_id: patients.wei,
					status,
					start_time: london()
						.plus({ days: days * sign })
						.toUTC()
						.toFormat("yyyy-MM-dd'T'HH:mm:ss'Z'"),
				});
			visit(-1, 'confirmed');
			visit(2, 'canceled');
			visit(3, 'did_not_attend');
			visit(380, 'confirmed');

			expect((await run(find({ which }))).json).toEqual([{ match: 'none' }]);
			expect((await run(find({ which, failUnlessFound: true }))).error.message).toContain(
				`no visit in the ${which} year`,
			);
			visit(350, 'confirmed');
			const id = visit(340, 'confirmed');
			expect((await run(find({ which }))).json).toMatchObject([{ match: 'found', id }]);
		},
	);
});

describe('slots', () => {
	const find = (service, filters, limit = 3) =>
		step('slot.find', {
			serviceId: byName(service),
			limit,
			filters: { notBefore: day(), ...filters },
		});
	const summary = ({ json }) =>
		json.map((slot) => `${slot.start_time_london} ${slot.clinician_name}`);

	it('are merged across clinicians where the variant has none, and can be booked as they are', async () => {
		const { run, add } = await open();
		add({ patient_id: SEED.patients.wei, start_time: utc('08:00') });
		const found = await run(find('Vaccination', {}));

		expect(summary(found)).toEqual([
			`${shown('09:00')} Dr Erik Lindqvist`,
			`${shown('09:15')} Dr Erik Lindqvist`,
			expect.stringContaining(shown('09:30')),
		]);
		expect(found.json[0]).toMatchObject({
			service_name: 'Vaccination',
			location_name: 'Marylebone',
		});
		const booking = book({
			patientId: EACH_PATIENT,
			serviceVariantId: byId('={{ $json.service_variant_id }}'),
			startTime: '={{ $json.start_time_london }}',
			additionalFields: {
				clinicianId: byId('={{ $json.clinician_id }}'),
				roomId: byId('={{ $json.room_id }}'),
			},
			options: { onlyFreeSlot: true },
		});
		const booked = await run(booking, { rows: withPatients(found.json) });
		expect(booked.json.map(({ start_time }) => start_time)).toEqual(
			found.json.map(({ start_time }) => start_time),
		);
	});

	it('keep to the chosen hours, weekdays, place, clinician and dates', async () => {
		const { run } = await open();
		const hours = { earliestTime: '2pm', latestTime: '14:45', weekdays: ['5'] };
		const marylebone = { locationId: byName('Marylebone'), clinicianId: byName('Okafor') };

		expect(summary(await run(find('Consultation', { ...hours, ...marylebone }, 8)))).toEqual(
			[3, 10, 17, 24, 31, 38, 45, 52].map((later) => `${shown('14:00', later)} Dr Ngozi Okafor`),
		);
		const afternoon = { ...marylebone, notBefore: at('15:40'), notAfter: day() };
		expect(summary(await run(find('Consultation', afternoon)))).toEqual(
			['16:00', '16:30'].map((time) => `${shown(time)} Dr Ngozi Okafor`),
		);
		expect((await run(find('Physiotherapy', marylebone))).error.message).toContain(
			'No variant fits',
		);
	});

	it('are only for a service that can be booked online, if asked', async () => {
		const { run } = await open();
		const count = async (service, onlyBookableOnline) =>
			(await run(find(service, { onlyBookableOnline }))).json.length;
		const strict = find('Follow-up', { onlyBookableOnline: true });
		Object.assign(strict.parameters, { failUnlessFound: true });

		expect(await count('Follow-up', true)).toBe(0);
		expect(await count('Follow-up', 'No')).toBe(3);
		expect(await count('Consultation', true)).toBe(3);
		expect((await run(strict)).error.message).toContain('cannot be booked online');
	});

	it.each([
		[{ minimumNoticeHours: 0 }, shown('10:30')],
		[{ minimumNoticeHours: 1.5 }, shown('12:00')],
		[{ minimumNoticeHours: 24 }, shown('10:30', 1)],
		[{ minimumNoticeHours: 24, notBefore: day(2) }, shown('09:00', 2)],
		[{ minimumNoticeHours: 24, notAfter: day() }, undefined],
		[{ minimumNoticeHours: -1 }, expect.stringContaining('out of range')],
		[{ minimumNoticeHours: '={{ $json.missing }}' }, expect.stringContaining('is empty')],
	])('keep a minimum notice from 10:10: %j', async (filters, first) => {
		const { run, clock } = await open();
		clock.advance(Date.parse(utc('09:10')) - Date.now());
		const { json, error } = await run(find('Consultation', filters));

		expect(error?.message ?? json[0]?.start_time_london).toEqual(first);
	});

	it('and the agenda show London times', async () => {
		const { run } = await open();
		const clinicianId = byId(clinicians.okafor);
		const diary = { clinicianId, serviceVariantId: byId(variants.consultation) };
		const days = { startDate: day(), endDate: day() };

		for (const [each, end] of [
			[step('slot.getAll', { ...diary, ...days }), '09:30'],
			[step('slot.getNext', { ...diary, filters: { fromDate: day() } }), '09:30'],
			[step('agenda.getAll', { clinicianId, ...days }), '17:00'],
		] as const) {
			expect((await run(each)).json[0]).toMatchObject({
				start_time: utc('08:00'),
				start_time_london: shown('09:00'),
				end_time_london: shown(end),
			});
		}
	});
});
