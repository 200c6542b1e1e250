import { InvalidValue } from './invalidValue';
import { parseList, tidy, tidyDigits } from './text';

export function isId(text: string): boolean {
	return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}

const AN_ID = 'the "id" of an earlier node, which looks like 3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b.';

/** Only a UUID passes, so an id can never change a path or a query. */
function readId(value: unknown, advice: string): string {
	const id = tidy(value);
	if (isId(id)) return id.toLowerCase();
	throw new InvalidValue('is not an ID', advice);
}

export function parseId(value: unknown): string {
	return readId(value, `Map ${AN_ID}`);
}

/** For a field that also has a list to choose from. */
export function parseListedId(value: unknown): string {
	return readId(value, `Choose the record from the list, or map ${AN_ID}`);
}

export function parseIds(value: unknown): string[] {
	return parseList(value, parseId);
}

export function parseNhsNumber(value: unknown): string {
	const digits = tidyDigits(value).replace(/[ .-]/g, '');
	const advice = "Copy all 10 digits from the patient's record, like 999 000 0018.";
	if (!/^\d{10}$/.test(digits)) throw new InvalidValue('does not have 10 digits', advice);
	// Modulus 11: with weights from 10 down to 1, a valid number sums to a multiple of 11.
	const sum = [...digits].reduce((total, digit, index) => total + Number(digit) * (10 - index), 0);
	if (sum % 11 !== 0) throw new InvalidValue('has a wrong check digit, so it is mistyped', advice);
	// These pass the check, and would give unrelated patients the same number.
	if (new Set(digits).size === 1) throw new InvalidValue('is a placeholder of one digit', advice);
	return digits;
}
