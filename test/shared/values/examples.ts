import { inspect } from 'node:util';

import { InvalidValue } from '../../../nodes/shared/values/invalidValue';

export type Parser = (value: unknown) => unknown;

/** What the parser gives, or its refusal. Any other error is a crash, and fails the test. */
export function outcome(parse: Parser, value: unknown) {
	try {
		return parse(value);
	} catch (error) {
		if (error instanceof InvalidValue) return error;
		throw error;
	}
}

function shown(value: unknown) {
	return inspect(value, { depth: 0, breakLength: Infinity }).slice(0, 70);
}

/** Declares a test for each value, that it is read as `expected`. */
export function reads(parse: Parser, expected: unknown, values: unknown[]) {
	for (const value of values) {
		it(`reads ${shown(value)} as ${shown(expected)}`, () => {
			expect(parse(value)).toEqual(expected);
		});
	}
}

/** Declares a test for each value, that it is refused for `cause` and with advice. */
export function refuses(parse: Parser, cause: string, values: unknown[]) {
	for (const value of values) {
		it(`refuses ${shown(value)}: ${cause}`, () => {
			expect(outcome(parse, value)).toMatchObject({
				message: expect.stringContaining(cause),
				advice: expect.stringMatching(/^[A-Z].+\.$/),
			});
		});
	}
}
