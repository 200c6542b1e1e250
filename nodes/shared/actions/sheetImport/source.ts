import { Failure } from '../../api/failure';
import type { InputItem, RunContext } from '../../jobs/inputItem';
import type { Entry } from '../../sheets/entries';
import { readEntries } from '../../sheets/entries';
import { readSheets } from '../../sheets/file';
import { sheetOfItems } from '../../sheets/items';
import type { Layout, SheetChoices } from '../../sheets/layout';
import type { Sheet } from '../../sheets/sheet';
import { InvalidValue } from '../../values/invalidValue';

/** One file, or input items that stand for the rows of one sheet. */
export interface Source {
	/** What a refusal calls it. */
	subject: string;
	read(): Sheet[] | Promise<Sheet[]>;
}

export function fileSource(context: RunContext, item: InputItem, binaryField: string): Source {
	return {
		subject: 'The file',
		read: async () => {
			item.binary(binaryField);
			return await readSheets(await item.buffer(binaryField), context.helpers);
		},
	};
}

export function itemsSource(items: InputItem[]): Source {
	return {
		subject: 'The input holds no file, and as a sheet it',
		read: () => [sheetOfItems(items.map(({ index, data }) => ({ index, json: data.json })))],
	};
}

function asFailure(error: unknown, { subject }: Source): unknown {
	if (!(error instanceof InvalidValue)) return error;
	return new Failure(
		`${subject} ${error.message}`,
		`${error.advice} Nothing was imported from it.`,
	);
}

export async function entriesOf<Values>(
	source: Source,
	layout: Layout<Values>,
	choices: SheetChoices,
): Promise<Array<Entry<Values>>> {
	try {
		return readEntries(await source.read(), layout, choices);
	} catch (error) {
		throw asFailure(error, source);
	}
}
