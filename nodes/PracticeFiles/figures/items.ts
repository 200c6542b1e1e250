import type { IDataObject } from 'n8n-workflow';

import { HOUR_MS } from '../../shared/triggers/time';
import { majorUnits } from '../../shared/values/numbers';
import type { Figures, Work } from './gather';
import type { Money } from './money';

function rounded(value: number | null, decimals: number): number | null {
	return value === null ? null : Number(value.toFixed(decimals));
}

function itemOf(
	{ period: { from, to }, money: [own, ...others] }: Figures,
	work: Work & { id: string | null; name: string | null },
	sumsOf: (money: Money) => IDataObject,
): IDataObject {
	const inCurrency = (money: Money): IDataObject => ({
		currency: money.currency,
		...sumsOf(money),
	});
	return {
		clinician_id: work.id,
		clinician_name: work.name,
		from,
		to,
		visits: work.visits.length,
		no_shows: work.noShows,
		no_show_rate: rounded(work.noShowRate, 4),
		open_hours: rounded(work.open / HOUR_MS, 2),
		booked_hours: rounded(work.booked / HOUR_MS, 2),
		utilization: rounded(work.utilization, 4),
		...inCurrency(own),
		other_currencies: others.map(inCurrency),
	};
}

export function practiceItem(figures: Figures): IDataObject {
	return itemOf(figures, { ...figures.practice, id: null, name: null }, (money) => ({
		invoiced_major: majorUnits(money.invoiced),
		received_major: majorUnits(money.received),
		refunded_major: majorUnits(money.refunded),
		debt_major: majorUnits(money.debt),
		debt_by_age: Object.fromEntries(
			money.debtByAge.map(({ field, amount }) => [field, majorUnits(amount)]),
		),
	}));
}

/** What names no clinician has no item of its own, since a null id marks the practice's. */
export function clinicianItems(figures: Figures): IDataObject[] {
	return figures.clinicians
		.filter(({ id }) => id !== null)
		.map((work) =>
			itemOf(figures, work, ({ invoicedBy }) => ({
				invoiced_major: majorUnits(invoicedBy.get(work.id) ?? 0),
			})),
		);
}
