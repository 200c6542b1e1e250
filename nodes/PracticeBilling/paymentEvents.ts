import { DAY_MS } from '../shared/api/windows';
import { simplify } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { API } from '../shared/model/api';
import { hasSucceeded, RECEIVED_STATUSES } from '../shared/model/payments';
import type { Payment } from '../shared/model/records/billing';
import { asSent } from '../shared/model/shape';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { listed, listSince } from '../shared/triggers/sources/listed';
import { sweep } from '../shared/triggers/sources/sweep';
import { startFrom, triggerOptions } from '../shared/triggers/fields';
import { happens } from '../shared/triggers/rules/happens';
import { CLOCK_GRAIN_MS, latest, timeOf } from '../shared/triggers/time';
import { parseLine, parseList } from '../shared/values/text';
import { includePatient, patientsIfAsked } from './includePatient';
import { simplifyPayment } from './payment';

const endpoint = API.payments.list;
const BACKDATED_MS = 30 * DAY_MS;

const extraStatuses = field({
	displayName: 'More Statuses That Count',
	name: 'extraStatuses',
	type: 'string',
	default: '',
	placeholder: 'e.g. settled, refunded',
	description:
		"Statuses that count as received besides 'paid', 'succeeded' and 'partially_refunded', separated by commas",
	wire: {
		parse: (value) =>
			parseList(value, (each) => parseLine(each).toLowerCase().replaceAll(' ', '_')),
	},
});

export const paymentReceived = triggerEvent({
	name: 'paymentReceived',
	fields: [simplify, triggerOptions(startFrom, extraStatuses, includePatient)],
	subscribe: (settings): Subscription<Payment> => ({
		// Staff may enter a payment under the day on which it was made, or long afterwards.
		source: {
			...listed(
				endpoint,
				{ name: 'recent', priority: 'live', lists: listSince(endpoint, DAY_MS) },
				{
					name: 'backdated',
					priority: 'due',
					everyMinutes: 15,
					lists: listSince(endpoint, BACKDATED_MS),
				},
			),
			// A payment may stay pending for weeks after its date.
			memoryMs: BACKDATED_MS,
		},
		rule: happens(({ status, paid_at, created_at, refunds }, now, since) => {
			const at = latest(timeOf(paid_at), timeOf(created_at));
			// Money that was paid back before it was seen had still come in, and its refund fires.
			const counts =
				[...RECEIVED_STATUSES, ...(settings.extraStatuses ?? [])].includes(status ?? '') ||
				(at >= since && (refunds ?? []).some(hasSucceeded));
			const isReceived = counts && timeOf(paid_at) <= now + CLOCK_GRAIN_MS;
			// An old payment is noted too, or it would seem new after a dispute or a refund that failed.
			return { at, isAwaited: !isReceived, lasts: true };
		}),
		simplify: simplifyPayment,
		lookUp: patientsIfAsked(settings),
	}),
});

export const paymentRefunded = triggerEvent({
	name: 'paymentRefunded',
	fields: [
		{
			displayName:
				'Refunds can only be found by reading all payments. The first reading, like each later one, takes a minute for every 3,000 payments, or more beside other triggers. Where payments are listed in order of creation, the newest 1,000 are read every 7 minutes.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		triggerOptions(startFrom, includePatient),
	],
	subscribe: (settings): Subscription<Payment> => ({
		source: sweep({ request: { endpoint }, recentPages: 10 }),
		rule: happens(({ refunds, updated_at }) =>
			(refunds ?? []).flatMap((refund, index) => {
				const { id, succeeded_at } = refund;
				if (!hasSucceeded(refund)) return [];
				const when = succeeded_at
					? { at: timeOf(succeeded_at) }
					: { at: timeOf(updated_at), lasts: true as const };
				return { ...when, instance: id || index, details: { refund: asSent(refund) } };
			}),
		),
		simplify: simplifyPayment,
		lookUp: patientsIfAsked(settings),
	}),
});
