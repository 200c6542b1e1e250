import type { Clinic } from '../../../sandbox/clinic';
import type { ListOrder } from '../../../sandbox/clinic/options';
import { HOUR, stamp } from '../../../sandbox/clinic/time';

export const ORDERS: ListOrder[] = ['oldestFirst', 'newestFirst', 'none'];
export const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** Records made an hour apart, the last of them an hour ago. */
export function past<T>(
	{ now }: Clinic,
	count: number,
	add: (fields: { created_at: string }) => T,
) {
	return Array.from({ length: count }, (_, index) =>
		add({ created_at: stamp(now() - (count - index) * HOUR) }),
	);
}
