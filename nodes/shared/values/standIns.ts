import { InvalidValue } from './invalidValue';

// What a test run shows in place of a contact detail, or of the id of a record that it did not
// create. Each has a form that no real value has.

/** Ofcom keeps 03069 990000 to 990999 for drama. Its better-known ranges are in use as sample data. */
export const STAND_IN_NUMBERS = 1000;

const ID_START = '7e577e57-0000-4000-8000-';
const STAND_IN = new RegExp(
	[
		/test-[\da-f]{12}@example\.invalid/.source,
		/(?<![\d+])(?:\+?44 ?|0)3069 ?990\d{3}(?!\d)/.source,
		`${ID_START}[\\da-f]{12}`,
	].join('|'),
	'gi',
);

/** No mail can be delivered under `.invalid`. */
export function standInEmail(hex: string): string {
	return `test-${hex.slice(0, 12)}@example.invalid`;
}

/** In E.164. */
export function standInNumber(index: number): string {
	return `+443069990${String(index % STAND_IN_NUMBERS).padStart(3, '0')}`;
}

export function standInId(hex: string): string {
	return ID_START + hex.slice(0, 12);
}

export function isStandInId(value: unknown): boolean {
	return typeof value === 'string' && value.startsWith(ID_START);
}

/** The form that the functions above give, however a workflow has rewritten it. */
function asMade(found: string): string {
	return found.includes('-') ? found.toLowerCase() : standInNumber(Number(found.slice(-3)));
}

/** Every stand-in in a value, at any depth. */
export function standInsIn(value: unknown): string[] {
	return (
		JSON.stringify(value)
			?.replaceAll(/\\[nrt]/g, ' ')
			.match(STAND_IN) ?? []
	).map(asMade);
}

export function replaceStandIns(
	text: string,
	replacement: (standIn: string) => string | undefined,
): string {
	return text.replace(STAND_IN, (found) => replacement(asMade(found)) ?? found);
}

export function refusalOfStandIn(value: unknown): InvalidValue | undefined {
	const [standIn] = standInsIn(value);
	if (!standIn) return undefined;
	return new InvalidValue(
		`holds ${standIn}, which a test run made up`,
		"Give the real value. If it comes from pinned data, unpin that and fetch the test event again with 'Live Test' on.",
	);
}
