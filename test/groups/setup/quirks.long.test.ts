import type { Quirks } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import { withDefaults } from '../../../sandbox/clinic/options';
import { DAY, HOUR, stamp } from '../../../sandbox/clinic/time';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import type { Practice } from './practice';
import { TESS, usePractice } from './practice';

/** Whether ordinary work goes wrong. */
type Symptom = (practice: Practice) => Promise<boolean>;

const patientId = byId(SEED.patients.sian);
const month = ({ clinic }: Practice) =>
	step('booking.getAll', {
		startTimeFrom: stamp(clinic.now() - 15 * DAY),
		startTimeTo: stamp(clinic.now() + 14 * DAY),
	});

const fails =
	(name: string, parameters = {}): Symptom =>
	async ({ run }) =>
		(await run(step(name, parameters))).error !== undefined;

const cannotAdd = (firstName: string, dateOfBirth: string) =>
	fails('patient.create', {
		additionalFields: { firstName, lastName: 'Test', dateOfBirth, email: TESS.email },
		options: { allowSimilar: true },
	});

/** A write's answer is lost, and something happens before it is sent again. */
const writesTwice =
	(meanwhile: object): Symptom =>
	async ({ clinic, run }) => {
		clinic.faults.add({ kind: 'dropAfter', method: 'POST', path: '/v1/human_tasks' });
		if ('kind' in meanwhile) clinic.faults.add(meanwhile as never);
		await run(taskStep());
		return clinic.data.tasks.all().length > 1;
	};

const HARMFUL: Array<[Partial<Quirks>, failed: string[], Symptom]> = [
	[
		{ ignoreFilters: ['last_name'], maxPageSize: 5 },
		['Filter: patients by last name'],
		async ({ run, sent }) => {
			await run(step('patient.getAll', { filters: { lastName: 'Raman' } }));
			return sent('GET', '/v1/patients').length > 1;
		},
	],
	[{ forgetsKeysAfterMs: 0 }, ['Repeated writes'], writesTwice({})],
	[
		{ keysBelongToToken: true },
		['Repeated writes'],
		writesTwice({ kind: 'expireToken', method: 'POST', path: '/v1/human_tasks' }),
	],
	[
		{ acceptsClashes: false },
		['Clashes'],
		async ({ run, clinic }) => {
			const visit = step('booking.create', {
				patientId,
				serviceId: byId(SEED.services.consultation),
				serviceVariantId: byId(SEED.variants.consultation),
				startTime: stamp(clinic.now() + 100 * DAY),
				options: { skipDiaryChecks: true },
			});
			return (await run(visit, { rows: rowsOf(2) })).error !== undefined;
		},
	],
	[
		{ storesNotifyPatient: false },
		['Quiet bookings'],
		async ({ run, clinic }) => {
			const { id } = clinic.act.addBooking({ notify_patient: false });
			await run(step('booking.cancel', { bookingId: byId(id) }));
			return clinic.sentEmails.some(({ kind }) => kind === 'booking_canceled');
		},
	],
	[
		{ plainTextTasks: true },
		['Text of tasks'],
		async ({ run, clinic }) => {
			await run(taskStep({ content: 'Allergies: <none>' }));
			const page = await (await fetch(`${clinic.url}/sandbox`)).text();
			return page.includes('&amp;lt;none');
		},
	],
	[{ patientMatching: 'name' }, ['How patients are matched'], cannotAdd('Tess', '1950-07-07')],
	[{ patientMatching: 'email' }, ['How patients are matched'], cannotAdd('Hugo', '2010-07-07')],
	[
		{ lacksLaterRevision: true },
		['Later revision: one invoice', 'Later revision: the list of tasks'],
		fails('task.getAll'),
	],
	[
		{ renamedFields: { 'invoice.total_outstanding': 'balance' } },
		['Fields read: invoices'],
		async ({ run }) => (await run(step('invoice.getAll'))).json[0].total_outstanding_major === null,
	],
	[
		{ fieldsAsText: ['payment.amount'] },
		['Fields read: payments'],
		async ({ run }) => (await run(step('payment.getAll'))).json[0].amount_major === null,
	],
	[
		{ droppedFields: ['is_opted_out_of_sms', 'made_up_field'] },
		['Fields written: patients', 'Unknown fields'],
		async ({ run, clinic }) => {
			await run(step('patient.update', { patientId, updateFields: { isOptedOutOfSms: true } }));
			return !clinic.data.patients.get(SEED.patients.sian).is_opted_out_of_sms;
		},
	],
	[
		{ ignoresNull: true },
		['Test Patient', 'Updates'],
		async ({ run, clinic }) => {
			await run(step('patient.update', { patientId, updateFields: { fieldsToClear: ['city'] } }));
			return clinic.data.patients.get(SEED.patients.sian).city !== null;
		},
	],
	[
		{ sharesLetters: true },
		['Sharing of letters'],
		async ({ run, clinic }) => {
			const file = { fileSource: 'url', fileUrl: 'https://example.com/letter.pdf' };
			await run(step('letter.create', { patientId, ...file }));
			return clinic.sentEmails.some(({ kind }) => kind === 'record_shared');
		},
	],
	[
		{ longestWindowDays: 14 },
		['agenda', 'bookings', 'bookings of one patient', 'slots'].map((list) => `Date range: ${list}`),
		async (practice) => (await practice.run(month(practice))).error !== undefined,
	],
	[
		{ unorderedBookings: true, listOrder: 'newestFirst' },
		['Order of lists'],
		async (practice) => {
			const { parameters, node } = month(practice);
			const { json } = await practice.run({ node, parameters: { ...parameters, limit: 1 } });
			return Date.parse(json[0].start_time as string) > Date.now();
		},
	],
	[
		{ skipsAfterCursor: true, maxPageSize: 5 },
		['Paging'],
		async ({ run, clinic }) =>
			(await run(step('patient.getAll', { returnAll: true }))).json.length <
			clinic.data.patients.all().length,
	],
];

/** The package's other tests show that it works under each of these. */
const HARMLESS: Array<Partial<Quirks>> = [
	{
		cursorOnLastPage: true,
		rememberRefusals: true,
		listOrder: 'newestFirst',
		ignoresVariant: false,
		keepsOldEnd: false,
		patientMatching: 'never',
		requestIdPrefix: 'Other',
	},
	{ listOrder: 'oldestFirst', maxPageSize: 4, cursorLifetimeMs: -1, forgetsKeysAfterMs: DAY },
];

it('has a row for every quirk', () => {
	const rows = [...HARMFUL.map(([quirks]) => quirks), ...HARMLESS];

	expect(new Set(rows.flatMap(Object.keys))).toEqual(new Set(Object.keys(withDefaults({}).quirks)));
});

it.each(HARMFUL)(
	'%j makes the package misbehave, and fails %j',
	async (quirks, failed, symptom) => {
		const { check, withTess } = await usePractice({ quirks });

		expect(await symptom(await usePractice())).toBe(false);
		expect(await symptom(await usePractice({ quirks }))).toBe(true);
		expect((await check(withTess)).failed).toEqual(failed);
	},
);

it.each(HARMLESS)('%j fails nothing', async (quirks) => {
	const { check, withTess } = await usePractice({ quirks });

	expect((await check(withTess)).failed).toEqual([]);
});

it.each([
	[HOUR, 1.5, 'fail'],
	[DAY, 1.5, 'unknown'],
	[DAY, 2.1, 'pass'],
])('with keys that last %d ms, a run %d hours later says %s', async (lifetime, hours, result) => {
	const { check, withTess, clock } = await usePractice({
		quirks: { forgetsKeysAfterMs: lifetime },
	});

	expect((await check(withTess)).of('Late retries').result).toBe('unknown');
	clock.advance(hours * HOUR);
	const later = await check(withTess);

	expect(later.of('Late retries').result).toBe(result);
	expect(later.failed).toEqual(result === 'fail' ? ['Late retries'] : []);
});
