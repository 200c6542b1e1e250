import { Failure } from '../../api/failure';
import type { InputItem, RunContext } from '../../jobs/inputItem';
import type { Entry } from '../../sheets/entries';
import { readEntries } from '../../sheets/entries';
import { readSheets } from '../../sheets/file';
import { HeadingMatcher } from '../../sheets/headings';
import { sheetOfItems } from '../../sheets/items';
import type { Layout, SheetChoices } from '../../sheets/layout';
import { UnclearColumns } from '../../sheets/placement';
import type { Sheet } from '../../sheets/sheet';
import { InvalidValue } from '../../values/invalidValue';

/** One file, or input items that stand for the rows of one sheet. */
export interface Source {
	/** What a refusal calls it. */
	subject: string;
	read(countHeadings: (cells: string[]) => number): Sheet[] | Promise<Sheet[]>;
}

export function fileSource(context: RunContext, item: InputItem, binaryField: string): Source {
	return {
		subject: 'The file',
		read: async (countHeadings) => {
			item.binary(binaryField);
			return await readSheets(await item.buffer(binaryField), context.helpers, countHeadings);
		},
	};
}

export function itemsSource(items: InputItem[]): Source {
	return {
		subject: 'The input holds no file, and as a sheet it',
		read: () => [sheetOfItems(items.map(({ index, data }) => ({ index, json: data.json })))],
	};
}

function asFailure(error: unknown, { subject }: Source, isForBuilder: boolean): unknown {
	if (!(error instanceof InvalidValue)) return error;
	const other =
		isForBuilder && error instanceof UnclearColumns
			? ' Or say which column is which under Columns.'
			: '';
	return new Failure(
		`${subject} ${error.message}`,
		`${error.advice}${other} Nothing was imported from it.`,
		{ plain: `${subject} ${error.message}. ${error.advice}` },
	);
}

/** A refusal that is not `isForBuilder` is passed on to someone who has no editor. */
export async function entriesOf<Values>(
	source: Source,
	layout: Layout<Values>,
	choices: SheetChoices,
	isForBuilder: boolean,
): Promise<Array<Entry<Values>>> {
	const matcher = new HeadingMatcher(layout, choices);
	try {
		return await readEntries(await source.read((cells) => matcher.countKnown(cells)), matcher);
	} catch (error) {
		throw asFailure(error, source, isForBuilder);
	}
}
