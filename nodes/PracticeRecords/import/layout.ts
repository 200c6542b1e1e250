import type { Column, Layout, Sign } from '../../shared/sheets/layout';
import type { KnownPatientCells } from '../../shared/sheets/patientColumns';
import { knownPatientColumns } from '../../shared/sheets/patientColumns';
import { canceledColumn, saysCanceled } from '../../shared/sheets/stateColumns';
import type { Moment } from '../../shared/sheets/timeColumns';
import {
	mergeMoments,
	parseMoment,
	parseTimeCell,
	zoneColumn,
	zonedBy,
} from '../../shared/sheets/timeColumns';
import { findBoolean } from '../../shared/values/choices';
import type { ReferenceRange, ResultStatus } from '../../shared/values/labResults';
import {
	findComparator,
	findFlag,
	findResultStatus,
	isFigure,
	parseAbnormal,
	parseComparator,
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
	comparator: string;
	/** From each column that has one, such as the number and the text as it was reported. */
	result: string[];
	units: string;
	range: ReferenceRange & { written: string };
	lowerBound: number;
	upperBound: number;
	isAbnormal: boolean;
	interpretation: string;
	status: ResultStatus | 'canceled';
	isCanceled: boolean;
	collected: Moment;
	time: Moment;
	zone: string;
	notes: string;
}

/** HL7's code for a blank. */
const NO_INFORMATION = 'NI';

/** It is read in full later, beside its units. */
function checkResult(text: string): string[] | undefined {
	if (text === NO_INFORMATION) return undefined;
	parseResultValue(text);
	return [text];
}

/** HL7 has X for a test that was not done, D for a deleted result and W for a wrong one. */
function isWithdrawn(text: string): boolean {
	return /^([xdw]|invalid)$/i.test(text) || saysCanceled(text);
}

function isShort(text: string): boolean {
	return text.length < 50;
}

const flags: Sign = {
	marks: (text) => isShort(text) && findFlag(text) === true,
	fits: (text) => isShort(text) && findFlag(text) !== undefined,
	isAlwaysSought: true,
};

const OF_TEST = ['lab', 'test', 'observation', 'obs', 'obx', 'measurement'];
const OF_RESULT = [...OF_TEST, 'result', 'value'];
const OF_SAMPLE = ['lab', 'sample', 'specimen'];
const OF_RANGE = [...OF_RESULT, 'reference', 'range', 'normal', 'norm', 'limit', 'bound'];

function bound(label: string, words: string[]): Column<number> {
	const headings = words.flatMap((word) =>
		['Range', 'Ref', 'Normal', 'Limit', 'Bound'].map((other) => `${word} ${other}`),
	);
	return {
		label,
		headings,
		vagueHeadings: words.slice(0, -1),
		beside: OF_RANGE,
		parse: (text) => parseNumber(text.replace(/^[<>≤≥]=?/, '')),
		hasFigures: true,
	};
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
				'Accession ID',
				'Lab Number',
				'Lab Ref',
			],
			vagueHeadings: ['Sample ID', 'Sample Number', 'Specimen ID', 'Specimen Number'],
			beside: ['lab'],
			parse: parseLine,
		},
		title: {
			label: 'Panel',
			headings: [
				'Profile',
				'Report Title',
				'Result Title',
				'Battery',
				'Test Group',
				'Investigation',
			],
			beside: ['lab', 'test', 'name'],
			parse: parseLine,
		},
		test: {
			label: 'Test',
			headings: ['Analyte', 'Observation', 'Biomarker', 'Component', 'Result Name'],
			vagueHeadings: [
				'Analysis',
				'Assay',
				'Measurement',
				'Parameter',
				'Event Display',
				'Description',
				'Lab Name',
			],
			beside: ['lab', 'test', 'name', 'raw'],
			parse: parseLine,
			holds: 'words',
		},
		code: {
			label: 'Code',
			headings: ['Test Code', 'Observation Code', 'LOINC'],
			vagueHeadings: ['Code'],
			beside: [...OF_TEST, 'code'],
			parse: parseLine,
			holds: 'words',
		},
		comparator: {
			label: 'Comparator',
			headings: ['Result Modifier', 'Result Operator', 'Result Qualifier', 'Result Prefix'],
			beside: [...OF_RESULT, 'quantity'],
			keywords: ['Comparator', 'Operator Concept'],
			sign: {
				marks: (text) => Boolean(findComparator(text)),
				fits: (text) => findComparator(text) !== undefined,
			},
			parse: parseComparator,
		},
		result: {
			label: 'Result',
			headings: ['Value', 'Test Result', 'Observation Value'],
			beside: [...OF_RESULT, 'as', 'numeric', 'qual', 'quantity', 'raw', 'string'],
			// "<10" elsewhere may be the result as it was reported, of which the 10 is only a part.
			sign: {
				marks: (text) => /^[<>≤≥]/.test(text) && isFigure(text),
				fits: () => false,
				isAlwaysSought: true,
			},
			parse: checkResult,
			join: (earlier, later) => [...earlier, ...later],
			holds: 'words',
			hasFigures: true,
		},
		units: {
			label: 'Units',
			headings: ['Unit', 'UOM', 'Unit of Measure'],
			beside: [...OF_RESULT, 'quantity'],
			sign: {
				marks: (text) => isShort(text) && /^[\p{L}\d^*]+\/([dmµμu]?l|mol)$/iu.test(text),
				fits: isShort,
			},
			parse: (text) => (text === NO_INFORMATION ? undefined : parseLine(text)),
		},
		range: {
			label: 'Reference Range',
			headings: ['Range', 'Reference Interval', 'Normal Values', 'Reference Values'],
			vagueHeadings: ['Reference'],
			beside: OF_RANGE,
			keywords: ['Range'],
			parse: (written) => ({ ...parseReferenceRange(written), written }),
			hasFigures: true,
		},
		lowerBound: bound('Reference Range From', ['Low', 'Lower', 'Min', 'From']),
		upperBound: bound('Reference Range To', ['High', 'Upper', 'Max', 'To']),
		isAbnormal: {
			label: 'Abnormal',
			headings: ['Flag', 'Abn', 'Out of Range', 'In Range', 'Within Range'],
			beside: [...OF_RESULT, 'flag', 'ind', 'indicator', 'code'],
			keywords: ['Abnormal', 'Abn'],
			sign: flags,
			parse(text, { heading, isGuessed }) {
				const answer = findBoolean(text);
				if (answer !== undefined && heading.some((word) => /^(with)?in$/.test(word)))
					return !answer;
				// A column that only looks like flags is not trusted to overrule a range.
				return parseAbnormal(text) || (isGuessed ? undefined : false);
			},
			join: (earlier, later) => earlier || later,
		},
		interpretation: {
			label: 'Interpretation',
			headings: ['Normalcy'],
			beside: [...OF_RESULT, 'code'],
			parse: parseLine,
		},
		status: {
			label: 'Status',
			headings: ['Result Status'],
			vagueHeadings: ['Status', 'Report Status'],
			beside: OF_RESULT,
			sign: {
				marks: (text) =>
					text.length > 1 && isShort(text) && (findResultStatus(text) ?? 'final') !== 'final',
				fits: (text) =>
					isShort(text) && (isWithdrawn(text) || findResultStatus(text) !== undefined),
			},
			parse: (text) => (isWithdrawn(text) ? 'canceled' : parseResultStatus(text)),
		},
		isCanceled: {
			...canceledColumn,
			beside: [...OF_RESULT, ...OF_SAMPLE, ...(canceledColumn.beside ?? [])],
		},
		collected: {
			label: 'Collected',
			headings: [
				'Collected Date',
				'Collection Date',
				'Collection Date/Time',
				'Sample Date',
				'Sample Date/Time',
				'Specimen Date',
				'Specimen Date/Time',
				'Date Sampled',
				'Taken',
				'Drawn',
				'Date Taken',
				'Collected Date/Time',
				'Observed At',
				'Effective Date/Time',
			],
			vagueHeadings: ['Date', 'Date/Time'],
			beside: [...OF_SAMPLE, ...OF_TEST, 'date', 'time'],
			parse: zonedBy(parseMoment),
			join: mergeMoments,
			holds: 'dates',
		},
		time: {
			label: 'Time Collected',
			headings: ['Collection Time', 'Sample Time', 'Specimen Time', 'Time Taken', 'Time Sampled'],
			vagueHeadings: ['Time'],
			beside: [...OF_SAMPLE, ...OF_TEST],
			parse: zonedBy(parseTimeCell),
			holds: 'dates',
		},
		zone: zoneColumn,
		notes: {
			label: 'Notes',
			headings: ['Note', 'Comment', 'Remark'],
			beside: [...OF_RESULT, ...OF_SAMPLE, 'report'],
			parse: parseText,
			join: (earlier, later) => `${earlier}\n${later}`,
		},
	},
	asides: [
		'patient',
		'priority',
		'urgency',
		'ward',
		'class',
		'group',
		'age',
		'detection',
		'limit',
		'lod',
		'target',
		'threshold',
		'tat',
		'turnaround',
		'haemolysis',
		'index',
		'laterality',
		'side',
		'fasting',
		'site',
		'location',
		'loc',
	],
	needs: [
		[['nhsNumber'], ['patientNumber'], ['firstName', 'lastName'], ['fullName']],
		[['test'], ['code']],
		[['result']],
		[['collected'], ['time']],
	],
};
