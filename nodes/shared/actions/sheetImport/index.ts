import type { IDataObject, INodeExecutionData, INodePropertyRouting } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { nodeError } from '../../api/nodeError';
import { errorText } from '../../api/plainErrors';
import type { Field } from '../../fields/field';
import type { Call, CallOf } from '../../jobs/call';
import { hint } from '../../jobs/hint';
import { groupRows, ImportRow } from '../../jobs/rows/row';
import { summariesOf } from '../../jobs/rows/summaries';
import type { PlannedWrite } from '../../jobs/rows/writes';
import { minutesFor, rehearse, sendAll } from '../../jobs/rows/writes';
import type { Endpoint } from '../../model/endpoint';
import type { Layout, SheetChoices } from '../../sheets/layout';
import { outputsFailures } from '../onError';
import { operation } from '../operation';
import type { ImportSettings, NamedColumn } from './fields';
import { IGNORE, importFields } from './fields';
import { correctionsOf, itemOf, tally, totalsOf } from './report';
import type { Source } from './source';
import { entriesOf, fileSource, itemsSource } from './source';

interface Importer<Values, C> {
	/** The endpoint that adds a record. */
	endpoint: Endpoint;
	layout: Layout<Values>;
	signs?(call: C): SheetChoices['signs'];
	/**
	 * Looks the rows up, ends each that needs no write or must have none, and gives the writes for
	 * the others. It gets the rows that their cells have ended too, so that it can add to their problems.
	 */
	plan(rows: Array<ImportRow<Values>>, call: C): Promise<PlannedWrite[]>;
}

type ImportCall = Call<IDataObject, ImportSettings>;

const MINUTE_MS = 60_000;

/** Every input item is a file, or else every one is a row. Rows with the same settings go together. */
function sourcesOf(calls: ImportCall[]): Array<[ImportCall, Source]> {
	const hasFiles = calls.some(({ item }) => Object.keys(item.data.binary ?? {}).length > 0);
	const sheetKey = ({ api, item, values, settings }: ImportCall): string =>
		hasFiles && settings.binaryPropertyName
			? String(item.index)
			: JSON.stringify([api.account.fingerprint, values, settings]);
	return groupRows(calls, sheetKey).map((group) => {
		const [call] = group;
		const binaryField = hasFiles && call.settings.binaryPropertyName;
		const source = binaryField
			? fileSource(call.context, call.item, binaryField)
			: itemsSource(group.map(({ item }) => item));
		return [call, source];
	});
}

async function importSheet<Values>(
	importer: Importer<Values, ImportCall>,
	call: ImportCall,
	source: Source,
): Promise<INodeExecutionData[]> {
	const { api, context, item, settings } = call;
	const { columns = [], ...given } = call.values;
	// Extra Fields join each record only as it is sent, so that they are no part of its key.
	const values = Object.fromEntries(
		Object.entries(given).filter(([key]) => !(key in (settings.extraFields ?? {}))),
	);
	const namedColumns = (columns as NamedColumn[]).map(({ heading = '', field }) => ({
		heading,
		field: field === IGNORE ? undefined : field,
	}));
	const choices = { sheetName: settings.sheetName, namedColumns, signs: importer.signs?.(call) };
	const entries = await entriesOf(source, importer.layout, choices, !outputsFailures(context));
	const rows = entries.map((entry) => new ImportRow(entry));
	const read = rows.filter(
		({ outcome, values }) => outcome !== 'skipped' || Object.keys(values).length > 0,
	);

	let extras: IDataObject[] = [];
	const start = Date.now();
	const writes = await importer.plan(read, { ...call, values });
	if (settings.dryRun) {
		await rehearse(api, writes);
		const minutes = Math.ceil((Date.now() - start) / MINUTE_MS + minutesFor(api, writes));
		const summaries = await summariesOf(call, rows, writes);
		extras = summaries.map((summary) => ({ dry_run: true, summary, estimated_minutes: minutes }));
		hint(context, `This was a dry run. The real import will take about ${minutes} min.`, 'info');
	} else {
		const stop = await sendAll(call, writes, rows);
		if (stop && (stop.kind === 'canceled' || !outputsFailures(context))) {
			const description = `${stop.description} The rows so far: ${tally(rows)}. Import the sheet again: only what is missing is added.`;
			throw stop.with({ description });
		}
	}
	hint(
		context,
		`Rows: ${tally(rows)}.`,
		rows.some(({ problems }) => problems.length > 0) ? 'warning' : 'info',
	);

	const totals = totalsOf(rows, writes);
	const items = rows.map((row, at) => itemOf(row, item.index, { totals, ...extras[at] }));
	const binary =
		settings.correctionsField && (await correctionsOf(context, rows, settings.correctionsField));
	return items.map((each, index) => (binary && index === 0 ? { ...each, binary } : each));
}

async function importAll<Values>(
	importer: Importer<Values, ImportCall>,
	calls: ImportCall[],
): Promise<INodeExecutionData[]> {
	const outputs: INodeExecutionData[][] = [];
	for (const [call, source] of sourcesOf(calls)) {
		const { context, item } = call;
		const output = await settle(async () => await importSheet(importer, call, source));
		if (!(output instanceof Failure)) outputs.push(output);
		else if (outputsFailures(context) && output.kind !== 'canceled') {
			const error = errorText(context.getNode(), output);
			outputs.push([{ json: { error }, pairedItem: { item: item.index } }]);
		} else throw nodeError(context.getNode(), output, item.index);
	}
	return outputs.flat();
}

/** The Import operation of a resource: a sheet in, and an item out for each of its rows. */
export function sheetImport<Values, const F extends Field[], const O extends Field[]>(
	declared: Importer<Values, CallOf<NoInfer<[...F, ...O]>>> & { fields: F; options: O },
): INodePropertyRouting {
	const importer = declared as unknown as Importer<Values, ImportCall>;
	return operation({
		endpoint: declared.endpoint,
		fields: importFields(declared.layout, declared.fields, declared.options),
		run: async (call) => await importAll(importer, [call]),
		runAll: async (calls) => await importAll(importer, calls as ImportCall[]),
	});
}
