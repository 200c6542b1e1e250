import type { Shape, TypeOf } from '../shape';
import { anything, arrayOf, flag, object, text } from '../shape';

const PROBLEM = { code: text, message: text, param: text };

export const errorReply = object({
	error: object({ ...PROBLEM, errors: arrayOf(object(PROBLEM)) }),
});

export const tokenReply = object({ access_token: text, expires_in: anything, scope: text });

export type ApiError = NonNullable<TypeOf<typeof errorReply>['error']>;

export type ListReply<R> = {
	data?: R[] | null;
	has_more?: boolean | null;
	next_cursor?: string | null;
};

export function listReply<R>(record: Shape<R>): Shape<ListReply<R>> {
	return object({ data: arrayOf(record), has_more: flag, next_cursor: text });
}
