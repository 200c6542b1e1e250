import type { Layout } from '../../shared/sheets/layout';
import type { KnownPatientCells } from '../../shared/sheets/patientColumns';
import { knownPatientColumns } from '../../shared/sheets/patientColumns';
import type { Moment } from '../../shared/sheets/timeColumns';
import { parseMoment, parseTimeCell } from '../../shared/sheets/timeColumns';
import type { ReferenceRange, ResultStatus } from '../../shared/values/labResults';
import {
	parseAbnormal,
	parseReferenceRange,
	parseResultStatus,
	parseResultValue,
} from '../../shared/values/labResults';
import { parseNumber } from '../../shared/values/numbers';
import { parseLine, parseText } from '../../shared/values/text';

export interface LabValues extends KnownPatientCells {
	report: string;
	title: string;
	test: string;
	code: string;
	result: string;
	units: string;
	range: ReferenceRange;
	lowerBound: number;
	upperBound: number;
	isAbnormal: boolean;
	status: ResultStatus;
	collected: Moment;
	time: Moment;
	notes: string;
}

/** It is read in full later, beside its units. */
function checkResult(text: string): string {
	parseResultValue(text);
	return text;
}

export const labLayout: Layout<LabValues> = {
	columns: {
		...knownPatientColumns,
		report: {
			label: 'Report',
			headings: [
				'Report ID',
				'Report Number',
				'Accession',
				'Accession Number',
				'Lab Number',
				'Lab Ref',
				'Sample ID',
				'Sample Number',
				'Specimen ID',
				'Specimen Number',
			],
			parse: parseLine,
		},
		title: {
			label: 'Panel',
			headings: [
				'Panel Name',
				'Profile',
				'Report Title',
				'Result Title',
				'Battery',
				'Test Group',
				'Investigation',
			],
			parse: parseLine,
		},
		test: {
			label: 'Test',
			headings: ['Test Name', 'Analyte', 'Observation', 'Observation Name', 'Biomarker'],
			parse: parseLine,
			holds: 'words',
		},
		code: {
			label: 'Code',
			headings: ['Test Code', 'Observation Code', 'LOINC'],
			parse: parseLine,
			holds: 'words',
		},
		result: {
			label: 'Result',
			headings: ['Value', 'Result Value', 'Test Result', 'Observation Value'],
			parse: checkResult,
			holds: 'words',
		},
		units: { label: 'Units', headings: ['Unit', 'UOM', 'Result Units'], parse: parseLine },
		range: {
			label: 'Reference Range',
			headings: ['Range', 'Ref Range', 'Normal Range', 'Reference Interval'],
			parse: parseReferenceRange,
		},
		lowerBound: {
			label: 'Reference Range From',
			headings: ['Range Low', 'Ref Low', 'Lower Limit', 'Lower Bound'],
			parse: parseNumber,
		},
		upperBound: {
			label: 'Reference Range To',
			headings: ['Range High', 'Ref High', 'Upper Limit', 'Upper Bound'],
			parse: parseNumber,
		},
		isAbnormal: {
			label: 'Abnormal',
			headings: ['Flag', 'Flags', 'Abnormal Flag', 'Is Abnormal'],
			parse: parseAbnormal,
		},
		status: { label: 'Status', headings: ['Result Status'], parse: parseResultStatus },
		collected: {
			label: 'Collected',
			headings: [
				'Date',
				'Date/Time',
				'Collected At',
				'Collection Date',
				'Date Collected',
				'Collection Date/Time',
				'Sample Date',
				'Specimen Date',
				'Date Taken',
				'Taken',
				'Test Date',
				'Observed At',
			],
			parse: parseMoment,
			holds: 'dates',
		},
		time: {
			label: 'Time Collected',
			headings: ['Time', 'Collection Time', 'Sample Time', 'Time Taken'],
			parse: parseTimeCell,
			holds: 'dates',
		},
		notes: {
			label: 'Notes',
			headings: ['Note', 'Comment', 'Comments', 'Lab Comment'],
			parse: parseText,
		},
	},
	needs: [
		[['nhsNumber'], ['patientNumber'], ['firstName', 'lastName'], ['fullName']],
		[['test'], ['code']],
		[['result']],
		[['collected'], ['time']],
	],
};
