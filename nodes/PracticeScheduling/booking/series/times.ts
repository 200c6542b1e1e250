import { Failure } from '../../../shared/api/failure';
import { timestamp, writtenDay } from '../../../shared/values/dates';
import { atClinic } from '../../diary';

export interface Pattern {
	count: number;
	every_days: number;
}

/** Each visit's start. They are counted in London's days, so that the hour outlasts a clock change. */
export function* startsFrom(first: number, { count, every_days }: Pattern): Generator<number> {
	const start = atClinic(timestamp(first));
	for (let index = 0; index < count; index++) {
		const next = start.plus({ days: index * every_days });
		if (next.hour !== start.hour) {
			throw new Failure(
				`The time of the series never happens on ${writtenDay(next.toISODate())}, because the clocks go forward then`,
				'Choose another time.',
			);
		}
		yield next.toMillis();
	}
}
