import type { AgendaItem, Booking } from './records/scheduling';

/** Recalls have no start time, and are listed with no window. */
export const RECALL_STATUSES = [
	'awaiting_recall',
	'overdue_for_recall',
	'recall_canceled',
	'recall_expired',
];

export function isCanceled({ status }: Booking): boolean {
	return status === 'canceled' || status === 'recall_canceled';
}

/** The API shows a death in no other way. */
export function recordsDeath({ cancellation_reason }: Booking): boolean {
	return cancellation_reason === 'patient_deceased';
}

/** Whether a booking holds a time in the diary. One with no status is still being created. */
export function isVisit({ status, start_time }: Booking): boolean {
	return Boolean(status && start_time) && ![...RECALL_STATUSES, 'canceled'].includes(status ?? '');
}

/** Time of a kind that is not known counts as leave, since it is not known to be free. */
export function agendaKind({ type, booking }: AgendaItem): 'visit' | 'leave' | 'hours' {
	if (booking || type === 'booking') return 'visit';
	return type === 'availability' ? 'hours' : 'leave';
}
