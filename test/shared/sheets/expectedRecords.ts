import { simplifyTestResult } from '../../../nodes/PracticeRecords/testResult';
import type { Clinic } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import type { Registered, Report } from './expected';
import { like, outcomes } from './expected';

type Check = (report: Report, clinic: Clinic, patients: Registered) => void;

function expectDiary(report: Report, clinic: Clinic, { ada, ben }: Registered) {
	const visit = {
		clinician_id: SEED.clinicians.okafor,
		location_id: SEED.locations.marylebone,
		notify_patient: false,
	};
	expect(outcomes(report)).toEqual(
		like('created', 'created', 'rejected: .*Okafor.*', 'rejected: No registered patient'),
	);
	expect(clinic.data.bookings.all()).toMatchObject([
		{ ...visit, patient_id: ada, start_time: '2032-07-12T08:30:00Z' },
		{ ...visit, patient_id: ben, start_time: '2032-07-12T13:00:00Z' },
	]);
}

function expectLabFeed(report: Report, clinic: Clinic, { ada, ben }: Registered) {
	const renal = { observed_at: '2026-11-24T09:30:00Z', status: 'final' };
	expect(outcomes(report)).toEqual(Array(6).fill('created'));
	expect(clinic.requests.filter(({ path }) => path === '/v1/test_result_batches')).toHaveLength(1);
	// prettier-ignore
	expect(clinic.data.testResults.all()).toMatchObject([
		{ patient_id: ada, title: 'Renal profile (report R1)', test_result_items: [
			{ ...renal, observation_name: 'Potassium', observation_value: 5.9, observation_value_units: 'mmol/L', is_abnormal: true, reference_range_lower_bound: 3.5, reference_range_upper_bound: 5.3 },
			{ ...renal, observation_value: 140, is_abnormal: false, reference_range_lower_bound: 133 },
			{ ...renal, observation_value: null, observation_text: '≥60', reference_range_lower_bound: 60 },
		] },
		{ patient_id: ada, title: 'Urine culture (report R2)', test_result_items: [
			{ observation_text: 'No growth', is_abnormal: false, status: 'pending' },
		] },
		{ patient_id: ben, title: 'Antibodies (report R3)', test_result_items: [
			{ observation_text: '1:160', is_abnormal: true },
			{ observation_value: 10, observation_value_precision: '<', observation_value_units: 'IU/mL', reference_range_upper_bound: 30, status: 'corrected' },
		] },
	]);
}

const books =
	(rows: string[], ...visits: Array<[keyof Registered, string]>): Check =>
	(report, clinic, patients) => {
		expect(outcomes(report)).toEqual(like(...rows));
		expect(clinic.data.bookings.all()).toMatchObject(
			visits.map(([who, time]) => ({
				patient_id: patients[who],
				clinician_id: SEED.clinicians.okafor,
				start_time: `2032-07-12T${time}:00Z`,
			})),
		);
	};

const files =
	(rows: string[], ...results: Array<[boolean | null, ...object[]]>): Check =>
	(report, clinic) => {
		expect(outcomes(report)).toEqual(like(...rows));
		expect(clinic.data.testResults.all().map(simplifyTestResult)).toMatchObject(
			results.map(([has_abnormal_item, ...test_result_items]) => ({
				has_abnormal_item,
				test_result_items,
			})),
		);
	};

const range = (from: number | null, to: number | null) => ({
	reference_range_lower_bound: from,
	reference_range_upper_bound: to,
});
const CANCELED = 'skipped: .*so the visit is not booked';

/** What each diary gives in a practice that has Ada, Ben and Cy. */
export const DIARY_FILES: Record<string, Check> = {
	'diary.csv': expectDiary,
	'scheduler-diary.csv': books(
		['created', 'created', CANCELED],
		['ada', '08:30'],
		['ben', '13:00'],
	),
	'snake-case-diary.csv': books(['created', CANCELED], ['ada', '08:30']),
	'clashing-diary.csv': books(
		['conflict: .*row 3', 'conflict: .*row 2', 'created'],
		['cy', '10:00'],
	),
};

export const LAB_FILES: Record<string, Check> = {
	'lab-feed.csv': expectLabFeed,
	'lab-split-columns.csv': files(
		['created', 'created'],
		[
			true,
			{
				observation_value: 10,
				observation_value_precision: '<',
				observation_value_units: 'IU/mL',
				is_abnormal: false,
			},
			{
				observation_value: 6.1,
				observation_value_units: 'mmol/L',
				...range(3.5, 5.3),
				is_abnormal: true,
			},
		],
	),
	'lab-ranges.csv': files(
		['created', 'created', 'created'],
		[true, { observation_value: 6.8, ...range(3.5, 5.3) }],
		[true, { observation_text: 'Positive' }],
		[null, { ...range(null, null), notes: 'Reference range: M: 30-400 F: 13-150' }],
	),
	'lab-impossible-times.csv': files(['rejected: .*future', 'rejected: .*birth']),
	'lab-decimal-commas.csv': files(
		['created', 'created'],
		[
			true,
			{ observation_value: 5.9, ...range(3.5, 5.3), is_outside_range: true },
			{ observation_value: 1250.5, is_outside_range: true },
		],
	),
};
