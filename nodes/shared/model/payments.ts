import type { Payment, Refund } from './records/billing';

/** A payment's statuses are not specified. These plainly say that the practice has money. */
export const RECEIVED_STATUSES = ['paid', 'succeeded', 'partially_refunded'];

/** A refund's statuses are not specified, so without one its time of success counts. */
export function hasSucceeded({ status, succeeded_at }: Refund): boolean {
	return status ? status === 'succeeded' : Boolean(succeeded_at);
}

export function refundsMade({ refunds }: Payment): Refund[] {
	return (refunds ?? []).filter(hasSucceeded);
}
