import { InvalidValue } from '../values/invalidValue';

const MB = 1024 * 1024;

/** Well above what a clinic brings, and within the memory of a small n8n. */
export const LIMITS = {
	bytes: { most: 20 * MB, excess: 'is larger than 20 MB' },
	unpackedBytes: { most: 100 * MB, excess: 'unpacks to more than 100 MB' },
	parts: { most: 2000, excess: 'has more than 2,000 sheets and pictures' },
	// With room for titles and headings.
	rows: { most: 100_100, excess: 'has more than 100,000 rows' },
	columns: { most: 500, excess: 'has more than 500 columns' },
	cells: { most: 2_500_000, excess: 'has more than 2,500,000 cells' },
};

export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
	const { most, excess } = LIMITS[limit];
	if (amount <= most) return;
	throw new InvalidValue(excess, 'Copy its rows into smaller files, and import each of them.');
}

export function damaged(): InvalidValue {
	return new InvalidValue(
		'is damaged, or is not a spreadsheet',
		'Open it in a spreadsheet program, and save it again as xlsx or CSV.',
	);
}

export function passwordProtected(): InvalidValue {
	return new InvalidValue('is protected by a password', 'Save a copy of it with no password.');
}
