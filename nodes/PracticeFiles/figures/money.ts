import { DAY_MS } from '../../shared/api/windows';
import { indexRows } from '../../shared/jobs/rows/row';
import type { Bill, Books, Transfer } from './books';
import { sumOf } from './lists';
import type { Period } from './period';
import { isWithin } from './period';

export const AGES = [
	{ field: 'days_0_to_30_major', label: '0 to 30 days', upToDays: 30 },
	{ field: 'days_31_to_60_major', label: '31 to 60 days', upToDays: 60 },
	{ field: 'days_61_to_90_major', label: '61 to 90 days', upToDays: 90 },
	{ field: 'over_90_days_major', label: 'Over 90 days', upToDays: Infinity },
] as const;

/** The practice's sums in one currency, in minor units. */
export interface Money {
	currency: string;
	invoiced: number;
	invoicedBy: Map<string | null, number>;
	received: number;
	refunded: number;
	debt: number;
	debtByAge: Array<(typeof AGES)[number] & { amount: number }>;
	leftOut: Transfer[];
}

function ageOf({ day }: Bill, today: string): (typeof AGES)[number] {
	const days = (Date.parse(today) - Date.parse(day)) / DAY_MS;
	return AGES.find(({ upToDays }) => days <= upToDays) ?? AGES[3];
}

/** The practice's own currency, and then each other one that has a figure. */
export function moneyOf(books: Books, period: Period, today: string): [Money, ...Money[]] {
	const supplied = books.bills.filter(({ day }) => day >= period.from && day <= period.to);
	const owing = books.bills.filter(({ owed }) => owed > 0);
	const moved = books.transfers.filter(({ at }) => isWithin(at, period));

	function inCurrency(currency: string): Money {
		const only = <T extends Bill | Transfer>(all: T[]): T[] =>
			all.filter((each) => each.currency === currency);
		const totalOf = (bills: Bill[]): number => sumOf(bills, ({ total }) => total);
		const owedOn = (bills: Bill[] = []): number => sumOf(bills, ({ owed }) => owed);
		const amountOf = (transfers: Transfer[] = []): number =>
			sumOf(transfers, ({ amount }) => amount);

		const byClinician = indexRows(only(supplied), ({ clinicianId }) => clinicianId);
		const byAge = indexRows(only(owing), (bill) => ageOf(bill, today));
		const byKind = indexRows(only(moved), ({ kind }) => kind);
		return {
			currency,
			invoiced: totalOf(only(supplied)),
			invoicedBy: new Map([...byClinician].map(([id, bills]) => [id, totalOf(bills)])),
			received: amountOf(byKind.get('received')),
			refunded: amountOf(byKind.get('refunded')),
			debt: owedOn(only(owing)),
			debtByAge: AGES.map((age) => ({ ...age, amount: owedOn(byAge.get(age)) })),
			leftOut: byKind.get('leftOut') ?? [],
		};
	}

	const others = new Set([...supplied, ...owing, ...moved].map(({ currency }) => currency));
	others.delete(books.currency);
	return [inCurrency(books.currency), ...[...others].sort().map(inCurrency)];
}
