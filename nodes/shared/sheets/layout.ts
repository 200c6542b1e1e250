/** How a column is known by its cells, whatever its heading. */
export interface Sign {
	/** Whether one such cell means that its column must not be ignored. */
	marks: (text: string, heading: string[]) => boolean;
	/** The same for a column whose heading is about something else, such as a membership. */
	marksAsides?: (text: string) => boolean;
	/** What every other cell must pass for the column to be read. Without it, half must be marks. */
	fits?(text: string): boolean;
	/** It is looked for even where a heading has given the field a column. */
	isAlwaysSought?: boolean;
}

/** What a cell's meaning may depend on. */
export interface Surroundings<Values> {
	/** The words of its heading, in lower case. */
	heading: string[];
	/** The column is known only by its cells. */
	isGuessed?: boolean;
	/** The row's other values. They are all there only for a column that `isReadLast`. */
	row: Partial<Values>;
}

/** A field that a sheet may have a column for. */
export interface Column<Value = unknown, Values = object> {
	label: string;
	/** What exports call it, besides its label. Only the words count, in any order. */
	headings: string[];
	/** Headings that give way to a more exact one, or to a column that has the `sign`. */
	vagueHeadings?: string[];
	/** Words that change nothing in its headings, such as "Patient" in "Patient's surname". */
	beside?: string[];
	/** Any other heading that holds one of these may be this field, so it is not ignored. */
	keywords?: string[];
	sign?: Sign;
	/** The rows of a sheet with such a name or title are left out. */
	titles?: RegExp;
	/** Gives `undefined` for what means "not stated" in this column alone. */
	parse: (text: string, surroundings: Surroundings<Values>) => Value | undefined;
	/** Lets the field have several columns. */
	join?(earlier: Value, later: Value): Value;
	/** `words` keeps what is a placeholder elsewhere: NA is sodium, and "None" is a finding. */
	holds?: 'dates' | 'words';
	/** It may hold numbers with decimals. */
	hasFigures?: boolean;
	/** It is the patient's name, or a part of it. */
	isName?: boolean;
	/** It holds Yes or No. */
	isAnswer?: boolean;
	isReadLast?: boolean;
	/** A row whose value is true is left out. */
	skipsRow?: boolean;
}

export type Columns<Values> = { [Field in keyof Values]-?: Column<Values[Field], Values> };

/** The columns, with more words that may stand `beside` their headings. */
export function about<Values>(words: string[], columns: Columns<Values>): Columns<Values> {
	return Object.fromEntries(
		Object.entries<Column>(columns).map(([field, column]) => [
			field,
			{ ...column, beside: [...words, ...(column.beside ?? [])] },
		]),
	) as Columns<Values>;
}

/** The columns of one kind of sheet. */
export interface Layout<Values> {
	columns: Columns<Values>;
	/** What identifies a record. Each need is met by any one of its sets of columns. */
	needs: Array<Array<Array<keyof Values>>>;
	/** Words that make a heading about something else in this kind of sheet, so that it is harmless. */
	asides?: string[];
}

/** What the user and the practice say about a file. */
export interface SheetChoices {
	/** The only sheet to read. */
	sheetName?: string;
	/** The field of a heading, or of a column such as "Column M". No field means to ignore it. */
	namedColumns?: Array<{ heading: string; field?: string }>;
	/** By field, the signs that take a request to learn, such as the clinicians' names. */
	signs?: Partial<Record<string, () => Promise<Sign>>>;
}
