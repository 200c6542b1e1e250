import { downloadUrl } from '../practice/files';
import { displayName, findStage, preferredNumber } from '../practice/people';
import type { Practice } from '../practice/practice';
import type { Patient, PatientDocument } from '../store/rows';
import type { Row } from '../store/table';
import type { RowTypes, TableName } from '../store/tables';
import { latest, markup, PAGE_PATH, table, type Content, type Section } from './markup';
import { inWords, patientName, shownTime, textOf } from './wording';

type Column<T> = (row: T, practice: Practice) => Content;

const NHS_NUMBERS_SHOWN = 3;

const patient: Column<{ patient_id: string | null }> = (row, practice) =>
	patientName(practice, row.patient_id);
const status: Column<{ status: string | null }> = (row) => inWords(row.status);

const file: Column<PatientDocument> = ({ id, filename }, practice) => {
	const url = downloadUrl(practice, id);
	return url ? markup`<a href="${url}">${filename}</a>` : filename;
};

/** A table's rows, with the last to have changed on top. */
function listing<Name extends TableName>(
	title: string,
	name: Name,
	columns: Record<string, Column<RowTypes[Name]>>,
): (practice: Practice) => Section {
	return (practice) => {
		const rows = practice.data[name].all() as (RowTypes[Name] & Row)[];
		const cellsOf = (row: RowTypes[Name] & Row): Content[] => [
			...Object.values(columns).map((column) => column(row, practice)),
			shownTime(row.updated_at),
		];
		rows.sort((a, b) => a.updated_at.localeCompare(b.updated_at));
		const headings = [...Object.keys(columns), 'Last changed'];
		return { title, content: latest(rows, (shown) => table(headings, shown.map(cellsOf))) };
	};
}

const LISTINGS = [
	listing('Tasks', 'tasks', {
		Task: ({ content }, { settings }) =>
			settings.quirks.plainTextTasks ? content : textOf(content),
		Patient: patient,
		Due: ({ due_date, is_urgent }) => (is_urgent ? `${due_date} (urgent)` : due_date),
	}),
	listing('Bookings', 'bookings', {
		Patient: patient,
		When: ({ start_time, recall_due_date }) => recall_due_date ?? shownTime(start_time),
		Service: (row, { data }) => data.serviceVariants.get(row.service_variant_id)?.description,
		Clinician: (row, { data }) => data.clinicians.get(row.clinician_id)?.last_name,
		Status: (row) => [row.status, row.cancellation_reason].filter(Boolean).map(inWords).join(': '),
	}),
	listing('Forms', 'formResponses', {
		Form: (row, { data }) => data.forms.get(row.digital_form_id)?.title,
		Patient: patient,
		Status: status,
		Score: ({ total_score }) => total_score,
	}),
	listing('Test results', 'testResults', {
		Title: ({ title }) => title,
		Patient: patient,
		Status: status,
		File: file,
	}),
	listing('Leads', 'leads', {
		Name: displayName,
		Contact: (lead) => [lead.email, preferredNumber(lead)].filter(Boolean).join('\n'),
		Message: ({ presenting_problem }) => presenting_problem,
		Stage: ({ stage_id }, practice) => findStage(practice, stage_id)?.name,
	}),
	listing('Patients', 'patients', {
		Name: displayName,
		Born: ({ date_of_birth }) => date_of_birth,
		'NHS number': ({ nhs_number }) => nhs_number,
		Email: ({ email }) => email,
		Phone: preferredNumber,
	}),
];

export const recordSections = (practice: Practice): Section[] =>
	LISTINGS.map((section) => section(practice));

/** Named as the lab files template asks. */
export const labFileName = ({ nhs_number, date_of_birth }: Patient): string =>
	`${nhs_number}_${date_of_birth}_Full blood count.pdf`;

export function nhsNumberSection({ data }: Practice): Section {
	const rows = data.patients
		.all()
		.filter(({ nhs_number, date_of_birth }) => nhs_number && date_of_birth)
		.slice(0, NHS_NUMBERS_SHOWN)
		.map((row) => [
			displayName(row),
			row.nhs_number,
			row.date_of_birth,
			markup`<a href="${PAGE_PATH}/lab-files/${row.id}">${labFileName(row)}</a>`,
		]);
	const headings = ['Patient', 'NHS number', 'Born', 'A lab file to upload'];
	return { title: 'NHS numbers to try', content: table(headings, rows) };
}
