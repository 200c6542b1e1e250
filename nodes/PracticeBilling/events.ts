import { stringOf } from '../shared/api/json';
import { DAY_MS } from '../shared/api/windows';
import { simplify } from '../shared/fields/common';
import type { TriggerEvent } from '../shared/polling/event';
import { includeNew, isWanted, triggerOptions } from '../shared/polling/fields';
import { changes, happens } from '../shared/polling/rules';
import { listed, listSince, sweep } from '../shared/polling/sources/lists';
import { CLOCK_GRAIN_MS, latest, timeOf } from '../shared/polling/time';
import { simplifyInvoice } from './invoice';
import { invoiceStatuses } from './invoiceStatuses';
import { simplifyPayment } from './payment';

export const invoiceStatusChanged: TriggerEvent = {
	name: 'invoiceStatusChanged',
	fields: [
		{
			displayName: 'New Status',
			name: 'statuses',
			type: 'multiOptions',
			options: invoiceStatuses,
			default: [],
			description: 'Fire when the status becomes one of these. With none chosen, any change fires.',
		},
		{
			displayName:
				'Changes can only be found by reading all invoices and comparing. Polling each minute, that takes a minute for every 3,000 invoices. The first reading only notes each status, and several changes between two readings count as one.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		triggerOptions(includeNew),
	],
	watch: (settings) => ({
		source: sweep({ path: '/v1/invoices', scope: 'invoices.read' }),
		rule: changes(({ status }) => stringOf(status), settings),
		matches: ({ status }) => isWanted(status, settings.statuses),
		simplify: simplifyInvoice,
		extras: ({ previous }) => ({ previous_status: previous }),
	}),
};

const PAYMENTS = { path: '/v1/payments', scope: 'payments.read' };
const BACKDATED_MS = 30 * DAY_MS;

/** A payment's statuses are not specified, so only those that plainly say "no money" are left out. */
const NOT_RECEIVED = /fail|cancel|declin|pending|void/i;

export const paymentReceived: TriggerEvent = {
	name: 'paymentReceived',
	fields: [simplify, triggerOptions()],
	watch: () => ({
		// Staff may enter a payment under the day on which it was made, or long afterwards.
		source: {
			...listed(
				{ name: 'recent', lists: listSince(PAYMENTS, 'paid_at_from', DAY_MS) },
				{
					name: 'backdated',
					everyMinutes: 15,
					lists: listSince(PAYMENTS, 'paid_at_from', BACKDATED_MS),
				},
			),
			// A payment may stay pending for weeks after its date.
			memoryMs: BACKDATED_MS,
		},
		rule: happens(({ status, paid_at, created_at }, { now }) =>
			timeOf(paid_at) <= now + CLOCK_GRAIN_MS && !NOT_RECEIVED.test(stringOf(status) ?? '')
				? { at: latest(timeOf(paid_at), timeOf(created_at)) }
				: undefined,
		),
		simplify: simplifyPayment,
	}),
};
