/** A field that a sheet may have a column for. */
export interface Column<Value = unknown> {
	label: string;
	/** What clinics' exports call it, besides its label. Case, spaces and punctuation do not count. */
	headings: string[];
	/** Gives `undefined` for what means "not stated" in this column alone. */
	parse: (text: string) => Value | undefined;
	/** `words` keeps what is a placeholder elsewhere: NA is sodium, and "None" is a finding. */
	holds?: 'dates' | 'words';
	/** Its headings may start with "Patient", as in "Patient's surname". */
	isPersonal?: boolean;
}

export type Columns<Values> = { [Field in keyof Values]-?: Column<Values[Field]> };

export function personal<Values>(columns: Columns<Values>): Columns<Values> {
	const entries = Object.entries<Column>(columns);
	return Object.fromEntries(
		entries.map(([field, column]) => [field, { ...column, isPersonal: true }]),
	) as Columns<Values>;
}

/** The columns of one kind of sheet. */
export interface Layout<Values> {
	columns: Columns<Values>;
	/** What identifies a record. Each need is met by any one of its sets of columns. */
	needs: Array<Array<Array<keyof Values>>>;
}

/** What the user says about a file. */
export interface SheetChoices {
	/** The only sheet to read. */
	sheetName?: string;
	/** The field of a heading, or of a column such as "Column M". No field means to ignore it. */
	namedColumns?: Array<{ heading: string; field?: string }>;
}
