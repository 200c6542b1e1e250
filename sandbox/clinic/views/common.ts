import type { Practice } from '../practice/practice';
import type { View } from '../http/route';
import type { Address } from '../store/rows';
import type { Row } from '../store/table';

/** The view of a row whose fields are all public. */
export const plain =
	(object: string): View<Row> =>
	(row) => ({ object, ...row });

export const nested = <T>(view: View<T>, row: T | undefined, practice: Practice): object | null =>
	row ? view(row, practice) : null;

/** The URL that ends in `id`, such as `patients/<id>` or `notes?booking_id=<id>`. */
export const link = ({ origins }: Practice, prefix: string, id: string | null): string | null =>
	id && `${origins.api}/v1/${prefix}${id}`;

export function without<T extends object, Field extends keyof T>(
	row: T,
	...fields: Field[]
): Omit<T, Field> {
	const kept = Object.entries(row).filter(([field]) => !fields.includes(field as Field));
	return Object.fromEntries(kept) as Omit<T, Field>;
}

export const formattedAddress = (address: Address): string | null =>
	[address.address_line_1, address.address_line_2, address.city, address.postcode]
		.filter(Boolean)
		.join(', ') || null;
