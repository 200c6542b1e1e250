import { dayBegunBy, parseRangeEnd, parseRangeStart } from '../values/dates';

type Expand<Key extends string> = (
	value: unknown,
	siblings: Record<string, unknown>,
) => Record<Key, string>;

/** `$today` is a moment in the workflow's zone. As both ends of a range, it can only mean its day. */
function rangeEdge(parse: (value: unknown) => string) {
	return <const Key extends string>(key: Key, otherEnd: string): Expand<Key> =>
		(value, siblings) => {
			const day = dayBegunBy(value);
			const isWholeDay = day !== undefined && day === dayBegunBy(siblings[otherEnd]);
			return { [key]: parse(isWholeDay ? day : value) } as Record<Key, string>;
		};
}

/** For `wire.expand`. It takes the key to fill and the name of the field that ends the range. */
export const rangeStart = rangeEdge(parseRangeStart);

/** For `wire.expand`. It takes the key to fill and the name of the field that starts the range. */
export const rangeEnd = rangeEdge(parseRangeEnd);
