import type { ExpirableFile } from '../store/rows';
import type { Overrides, Row } from '../store/table';
import type { RowTypes, TableName } from '../store/tables';
import { DAY, stamp } from '../time';
import type { Practice } from './practice';

export interface ReportRequest {
	report_type: string;
	start_date?: string;
	end_date?: string;
}

type Cell = string | number | boolean | null;
type Report = (practice: Practice, request: ReportRequest) => Cell[][];

/** A table's rows whose first column, a date or timestamp, falls on the requested days. */
function report<Name extends TableName>(
	table: Name,
	columns: (keyof RowTypes[Name] & string)[],
	include: (row: RowTypes[Name]) => boolean = () => true,
): Report {
	return ({ data }, { start_date = '0', end_date = '9' }) => {
		const lines = (data[table].all() as (RowTypes[Name] & Row)[])
			.filter(include)
			.map((row) => [...columns.map((column) => row[column] as Cell), row.id])
			.filter(([day]) => typeof day === 'string' && day >= start_date && day < `${end_date}Z`);
		return [[...columns, 'id'], ...lines];
	};
}

const invoices = (include?: (invoice: RowTypes['invoices']) => boolean): Report =>
	report(
		'invoices',
		['supply_date', 'invoice_number', 'patient_id', 'status', 'total', 'total_outstanding'],
		include,
	);

/** The first match wins; any other report lists the invoices. */
const REPORTS: [RegExp, Report][] = [
	[/^recall/, report('bookings', ['recall_due_date', 'patient_id', 'status'])],
	[/book/, report('bookings', ['start_time', 'end_time', 'patient_id', 'clinician_id', 'status'])],
	[/payments/, report('payments', ['paid_at', 'patient_id', 'invoice_id', 'amount', 'currency'])],
	[/^patient/, report('patients', ['created_at', 'first_name', 'last_name', 'date_of_birth'])],
	[/^leads|^referral/, report('leads', ['created_at', 'first_name', 'last_name', 'lead_type'])],
	[/^tasks/, report('tasks', ['due_date', 'content', 'is_urgent', 'patient_id'])],
	[/^debtors/, invoices(({ total_outstanding }) => total_outstanding > 0)],
];

function csvCell(cell: Cell): string {
	// A leading apostrophe keeps a spreadsheet from running text as a formula.
	const text = typeof cell === 'string' ? cell.replace(/^[=+\-@\t\r]/, "'$&") : String(cell ?? '');
	return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function startReport(
	practice: Practice,
	request: ReportRequest,
	overrides: Overrides<ExpirableFile> = {},
	delayMs = practice.settings.reportMs,
): ExpirableFile {
	const title = request.report_type;
	const expires_at = stamp(practice.now() + 7 * DAY);
	const file = practice.data.files.insert({ title, status: 'processing', expires_at }, overrides);
	practice.later(delayMs, () => {
		const build = REPORTS.find(([pattern]) => pattern.test(title))?.[1] ?? invoices();
		const lines = build(practice, request).map((cells) => `${cells.map(csvCell).join(',')}\r\n`);
		const bytes = Buffer.from(lines.join(''));
		practice.storedFiles.set(file.id, { filename: `${title}.csv`, bytes, cleanAt: 0 });
		practice.data.files.update(file.id, { status: 'succeeded' });
	});
	return file;
}
