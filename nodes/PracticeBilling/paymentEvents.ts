import { DAY_MS } from '../shared/api/windows';
import { simplify } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { API } from '../shared/model/api';
import type { Payment } from '../shared/model/records/billing';
import { asSent } from '../shared/model/shape';
import type { Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { listed, listSince } from '../shared/triggers/feeds/listed';
import { sweep } from '../shared/triggers/feeds/sweep';
import { triggerOptions } from '../shared/triggers/fields';
import { happens } from '../shared/triggers/rules/happens';
import { CLOCK_GRAIN_MS, latest, timeOf } from '../shared/triggers/time';
import { parseLine, parseList } from '../shared/values/text';
import { includePatient, patientsIfAsked } from './includePatient';
import { simplifyPayment } from './payment';

const endpoint = API.payments.list;
const BACKDATED_MS = 30 * DAY_MS;

/** A payment's statuses are not specified. These plainly say that the practice has money. */
const RECEIVED = ['paid', 'succeeded', 'partially_refunded'];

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
	fields: [simplify, triggerOptions(extraStatuses, includePatient)],
	subscribe: (settings): Subscription<Payment> => ({
		// Staff may enter a payment under the day on which it was made, or long afterwards.
		source: {
			...listed(
				endpoint,
				{ name: 'recent', urgency: 'live', lists: listSince(endpoint, DAY_MS) },
				{
					name: 'backdated',
					urgency: 'due',
					everyMinutes: 15,
					lists: listSince(endpoint, BACKDATED_MS),
				},
			),
			// A payment may stay pending for weeks after its date.
			memoryMs: BACKDATED_MS,
		},
		rule: happens(({ status, paid_at, created_at }, now) => {
			const counts = [...RECEIVED, ...(settings.extraStatuses ?? [])].includes(status ?? '');
			const isReceived = counts && timeOf(paid_at) <= now + CLOCK_GRAIN_MS;
			const at = latest(timeOf(paid_at), timeOf(created_at));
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
				'Refunds can only be found by reading all payments. The first reading, like each later one, takes a minute for every 3,000 payments, or more beside other triggers. Where payments are listed in order of creation, the newest 1,000 are read every 7 minutes. Switching the workflow off and on forgets refunds not yet found.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		triggerOptions(includePatient),
	],
	subscribe: (settings): Subscription<Payment> => ({
		source: sweep({ request: { endpoint }, recentPages: 10 }),
		rule: happens(({ refunds, updated_at }) =>
			(refunds ?? []).flatMap((refund, index) => {
				const { id, status, succeeded_at } = refund;
				if (status ? status !== 'succeeded' : !succeeded_at) return [];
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
