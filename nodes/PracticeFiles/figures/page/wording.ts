import { HOUR_MS } from '../../../shared/triggers/time';
import { writtenDay } from '../../../shared/values/dates';
import type { ClinicianWork } from '../gather';

import type { Days } from '../period';

const LOCALE = 'en-GB';
const SYMBOLS: Record<string, string | undefined> = { GBP: '£', EUR: '€', USD: '$' };

export const NO_FIGURE = '–';

export function count(value: number): string {
	return value.toLocaleString(LOCALE, { maximumFractionDigits: 1 });
}

export function counted(value: number, noun: string): string {
	return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function hours(ms: number): string {
	return count(ms / HOUR_MS);
}

export function percent(rate: number | null): string {
	return rate === null ? NO_FIGURE : `${(rate * 100).toFixed(1)}%`;
}

/** Not by Intl's currency style, which throws on a code that it does not know. */
export function amount(minorUnits: number, currency: string): string {
	const digits = (Math.abs(minorUnits) / 100).toLocaleString(LOCALE, { minimumFractionDigits: 2 });
	return `${minorUnits < 0 ? '−' : ''}${SYMBOLS[currency] ?? `${currency} `}${digits}`;
}

export function daysInWords({ from, to }: Days): string {
	return [...new Set([from, to])].map(writtenDay).join(' to ');
}

export function clinicianLabel({ id, name }: ClinicianWork): string {
	return name ?? (id ? 'Unlisted clinician' : 'No clinician');
}
