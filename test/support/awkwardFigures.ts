import type { Clinic } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { BLANK_PERIOD } from '../../sandbox/clinic/practice/diary';
import { addDays, londonDate, londonTime, stamp } from '../../sandbox/clinic/time';

// A practice with every trap for Report > Figures. The comments work each expected value out.

const { okafor, lindqvist, rahman } = SEED.clinicians;

/** A fortnight in which the clocks go forward, on 30 March. */
export const FORTNIGHT = { from: '2025-03-24', to: '2025-04-06' };
export const MARKUP = '<img src=x onerror=alert(1)>';

/** London time in 2025, from "03-24 09:00". */
const at = (time: string) => stamp(londonTime(`2025-${time.slice(0, 5)}`, time.slice(6)));

function addHours({ act, data }: Clinic) {
	for (const { id } of data.availabilityPeriods.all()) act.remove('availabilityPeriods', id);
	const add = (clinician_id: string, fields: object) =>
		act.insert('availabilityPeriods', { ...BLANK_PERIOD, clinician_id, ...fields });
	const between = (start: string, end: string) => ({ start_time: at(start), end_time: at(end) });
	const leave = { availability_type: 'unavailability' };

	// Okafor: two Mondays of 8 hours, 1 more that overlaps them, less 4 of leave, is 13.
	add(okafor, {
		is_recurring: true,
		recurring_strategy: 'simple',
		recurring_interval_in_seconds: 604_800,
		recurring_start_date: '2025-01-06',
		recurring_start_time: '09:00:00',
		recurring_end_time: '17:00:00',
	});
	add(okafor, between('03-24 16:00', '03-24 18:00'));
	add(okafor, { ...between('03-25 09:00', '03-25 17:00'), is_active: false });
	add(okafor, { ...leave, ...between('03-31 13:00', '04-12 00:00') });
	add(okafor, { ...leave, ...between('03-31 15:00', '03-31 16:00') });
	// Lindqvist: 2 hours of a night that began before the period, and 3 of the short night, is 5.
	add(lindqvist, between('03-23 22:00', '03-24 02:00'));
	add(lindqvist, between('03-30 00:00', '03-30 04:00'));
}

function addVisits({ act }: Clinic) {
	for (const [clinician_id, start, end, status] of [
		// Okafor: 7 visits with 1 no-show. They take 1.5 + 0.5 + 0.5 + 0.5 = 3 open hours.
		[okafor, '03-24 09:00', '03-24 10:00', 'arrived'],
		[okafor, '03-24 09:30', '03-24 10:30', 'confirmed'],
		[okafor, '03-24 11:00', '03-24 11:30', 'did_not_attend'],
		[okafor, '03-24 17:30', '03-24 18:30', 'awaiting_payment'],
		[okafor, '03-31 09:00', '03-31 09:30', 'arrived'],
		[okafor, '03-31 14:00', '03-31 14:30', 'arrived'],
		[okafor, '04-06 23:30', '04-06 23:45', 'unconfirmed'],
		// None of these counts. The last is still 6 April in UTC.
		[okafor, '03-24 12:00', '03-24 13:00', 'canceled'],
		[okafor, '03-24 14:00', '03-24 15:00', 'recall_canceled'],
		[okafor, '04-07 00:00', '04-07 00:30', 'did_not_attend'],
		// Lindqvist: the first is not of the period but takes 0.5 hours of it. The second takes 1.
		[lindqvist, '03-23 23:30', '03-24 00:30', 'arrived'],
		[lindqvist, '03-30 00:30', '03-30 02:30', 'did_not_attend'],
		// This one counts only for the practice.
		[null, '03-26 10:00', '03-26 10:15', 'arrived'],
	]) {
		act.addBooking({ clinician_id, start_time: at(start), end_time: at(end), status });
	}
}

function addInvoices({ act, now }: Clinic) {
	const add = (supply_date: string | null, pounds: number, status: string, fields: object = {}) =>
		act.addInvoice({ supply_date, total: Math.round(pounds * 100), status, ...fields });
	const [hers, his] = [{ clinician_id: okafor }, { clinician_id: lindqvist }];

	// Okafor: 100.10 + 200.20 + 40 = 340.30, and 70 in euros. She is owed 150.20 and those euros.
	add('2025-03-24', 100.1, 'paid', { ...hers, created_at: at('05-01 09:00') });
	add('2025-04-06', 200.2, 'partially_paid', { ...hers, total_paid: 5000, currency: 'GBP' });
	add(null, 40, 'paid', { ...hers, created_at: at('03-28 09:00'), currency: null });
	add('2025-03-25', 70, 'unpaid', { ...hers, currency: 'eur' });
	add('2025-03-25', 1000, 'draft', hers);
	add('2025-03-25', 2000, 'canceled', hers);
	add('2025-03-23', 4000, 'paid', { ...hers, created_at: at('03-25 09:00') });
	add('2025-04-07', 8000, 'paid', hers);
	add(null, 16_000, 'paid', { ...hers, created_at: at('04-07 00:30') });
	// Lindqvist: 300 + 60 + 25 = 385, none of it owed.
	add('2025-03-27', 300, 'written_off_nonpayer', his);
	add('2025-03-27', 60, 'credited_goodwill', his);
	add('2025-03-27', 25, 'overpaid', { ...his, total_paid: 3000 });
	// Nobody's, over three pages: 230 × 0.10 = 23.
	for (let count = 0; count < 230; count++) add('2025-04-01', 0.1, 'paid');

	// By age: 1 + 2, 4 + 8, 16 + 32, and 64 + 150.20 from above.
	[0, 30, 31, 60, 61, 90, 91].forEach((age, index) =>
		add(addDays(londonDate(now()), -age), 2 ** index, 'overdue'),
	);
}

function addPayments({ act }: Clinic) {
	const pay = (time: string, pounds: number, fields: object = {}) =>
		act.addPayment({ paid_at: at(time), amount: pounds * 100, ...fields }).id;
	const refund = (id: string, time: string, pounds: number) =>
		act.refundPayment(id, { succeeded_at: at(time), amount: pounds * 100 });

	// Received: 100 + 50 + 30 + 20 = 200, and 15 in dollars. Refunded: 30 + 7 = 37.
	const first = pay('03-24 00:00', 100);
	refund(pay('04-06 23:59', 50), '04-07 00:10', 50);
	refund(pay('03-26 12:00', 30), '03-27 12:00', 30);
	pay('03-28 12:00', 20);
	pay('03-28 12:00', 15, { currency: 'usd' });
	const old = pay('01-02 12:00', 500);
	refund(old, '01-03 12:00', 11);
	refund(old, '04-01 12:00', 7);
	act.refundPayment(first, { status: 'failed', amount: 9000 });
	pay('03-25 12:00', 1000, { status: 'failed' });
	pay('03-25 12:00', 2000, { status: 'scheduled', paid_at: null });
	pay('03-23 23:59', 4000);
	pay('04-07 00:00', 8000);
}

/** Fills an empty clinic. */
export function makeFiguresAwkward(clinic: Clinic) {
	clinic.act.edit('clinicians', rahman, { last_name: MARKUP });
	for (const add of [addHours, addVisits, addInvoices, addPayments]) add(clinic);
}

const ages = (...[a, b, c, d]: number[]) => ({
	days_0_to_30_major: a,
	days_31_to_60_major: b,
	days_61_to_90_major: c,
	over_90_days_major: d,
});

const invoiced = (pounds: number, euros: number) => ({
	currency: 'GBP',
	invoiced_major: pounds,
	other_currencies: [
		{ currency: 'EUR', invoiced_major: euros },
		{ currency: 'USD', invoiced_major: 0 },
	],
});

export const EXPECTED_FIGURES = [
	{
		...{ clinician_id: null, clinician_name: null },
		...{ visits: 9, no_shows: 2, no_show_rate: 0.2222 },
		...{ open_hours: 18, booked_hours: 4.5, utilization: 0.25 },
		...{ currency: 'GBP', invoiced_major: 748.3, received_major: 200, refunded_major: 37 },
		...{ debt_major: 277.2, debt_by_age: ages(3, 12, 48, 214.2) },
		other_currencies: [
			{
				...{ currency: 'EUR', invoiced_major: 70, received_major: 0, refunded_major: 0 },
				...{ debt_major: 70, debt_by_age: ages(0, 0, 0, 70) },
			},
			{
				...{ currency: 'USD', invoiced_major: 0, received_major: 15, refunded_major: 0 },
				...{ debt_major: 0, debt_by_age: ages(0, 0, 0, 0) },
			},
		],
	},
	{
		...{ clinician_id: lindqvist, clinician_name: 'Dr Erik Lindqvist' },
		...{ visits: 1, no_shows: 1, no_show_rate: 1 },
		...{ open_hours: 5, booked_hours: 1.5, utilization: 0.3 },
		...invoiced(385, 0),
	},
	{
		...{ clinician_id: okafor, clinician_name: 'Dr Ngozi Okafor' },
		...{ visits: 7, no_shows: 1, no_show_rate: 0.1429 },
		...{ open_hours: 13, booked_hours: 3, utilization: 0.2308 },
		...invoiced(340.3, 70),
	},
	{
		...{ clinician_id: rahman, clinician_name: `Ms Leila ${MARKUP}` },
		...{ visits: 0, no_shows: 0, no_show_rate: null },
		...{ open_hours: 0, booked_hours: 0, utilization: null },
		...invoiced(0, 0),
	},
].map((item) => ({ ...item, ...FORTNIGHT }));
