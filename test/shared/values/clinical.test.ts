import {
	parseDateOfBirth,
	parseUncheckedDateOfBirth,
} from '../../../nodes/shared/values/birthDates';
import { parseInstant } from '../../../nodes/shared/values/dates';
import {
	parseAbnormal,
	parseReferenceRange,
	parseResultStatus,
	parseResultValue,
} from '../../../nodes/shared/values/labResults';
import { reads, refuses } from './examples';

describe('a date of birth', () => {
	// Already 2 July in London.
	beforeAll(() => jest.spyOn(Date, 'now').mockReturnValue(Date.parse('2027-07-01T23:30:00Z')));
	afterAll(() => jest.restoreAllMocks());

	reads(parseDateOfBirth, '1985-04-03', ['03/04/85', '3.4.85', '3 Apr 85', '03/04/1985', 31140]);
	reads(parseDateOfBirth, '1970-12-25', ['25-Dec-70', 'Dec 25, 70', 'Fri 25/12/70']);
	reads(parseDateOfBirth, '2000-02-29', ['29/02/00']);
	reads(parseDateOfBirth, '2016-07-02', ['2/7/16']);
	reads(parseDateOfBirth, '1927-07-03', ['3/7/27']);
	reads(parseDateOfBirth, '2027-07-02', ['02/07/2027']);
	refuses(parseDateOfBirth, 'century', ['5/6/20', '3/7/16', '2/7/27']);
	refuses(parseDateOfBirth, 'future', ['03/07/2027', '2085-04-03']);
	refuses(parseDateOfBirth, 'placeholder', ['01/01/1900', '1901-01-01']);
	refuses(parseDateOfBirth, 'swapped', ['12/25/70']);
	refuses(parseDateOfBirth, 'calendar', ['31/02/85']);
	reads(parseUncheckedDateOfBirth, '1900-01-01', ['01/01/1900']);
});

describe('a result value', () => {
	reads(parseResultValue, { value: 0.5, precision: '<' }, ['<0.5', ' < .5']);
	reads(parseResultValue, { value: 90, precision: '>' }, ['>90']);
	reads(parseResultValue, { value: 0 }, [0, '0']);
	reads(parseResultValue, { value: -2.5 }, ['-2.5', '−2.5']);
	reads(parseResultValue, { value: 5.9, isAbnormal: true }, [
		'5.9 H',
		'5.9H',
		'5.9 (L)',
		'5.9 L',
		'5.9 LL',
		'5.9*',
		'5.9 High',
		'5.9 ↑',
	]);
	reads(parseResultValue, { value: 5.9, isAbnormal: false }, ['5.9 N']);
	reads(parseResultValue, { value: 10, precision: '<', units: 'IU/mL' }, ['<10 IU/mL', '<10IU/mL']);
	reads(parseResultValue, { value: 5.9, units: 'mmol/L', isAbnormal: true }, [
		'5.9 mmol/L H',
		'5.9 H mmol/L',
	]);
	for (const units of ['%', 'fL', 'h', 'µmol/L', 'x10^9/L', '10*9/L', 'mL/min/1.73m2', 'AU/mL']) {
		reads(parseResultValue, { value: 42, units }, [`42 ${units}`]);
	}
	reads((value) => parseResultValue(value, 'L'), { value: 3.2 }, ['3.2 L']);
	const words = ['Negative', 'No growth', '1:160', '2+', '++', '3-5', '120/80', '2 colonies', '3A'];
	const inclusive = ['≥60', '<=5', '=>5', '>/=5', '≤5 mg/L'];
	for (const text of [...words, ...inclusive, '<<5', 'See comment. '.repeat(40).trim()]) {
		reads(parseResultValue, { text }, [text]);
	}
	refuses(parseResultValue, 'no result', ['<', 'undefined', '#N/A', '#DIV/0!']);
	refuses(parseResultValue, 'decimals or thousands', ['<0,5', '5,4 mmol/L', '1,250 H']);
});

describe('an abnormal flag', () => {
	reads(parseAbnormal, true, ['H', 'L', 'HH', 'll', 'A', '*', 'High', 'Abnormal', '(H)', 'Yes', 1]);
	reads(parseAbnormal, false, ['N', 'Normal', 'no', false]);
	refuses(parseAbnormal, 'flag', ['maybe', 'S']);
});

describe('a reference range', () => {
	reads(parseReferenceRange, { lower: 3.5, upper: 5.3 }, ['3.5-5.3', '3.5 – 5.3', '(3.5 to 5.3)']);
	reads(parseReferenceRange, { lower: 3.5, upper: 5.3, units: 'mmol/L' }, [
		'3.5-5.3 mmol/L',
		'3.5 mmol/L - 5.3 mmol/L',
	]);
	reads(parseReferenceRange, { text: '500 mg - 2 g' }, ['500 mg - 2 g']);
	reads(parseReferenceRange, { lower: 133, upper: 146 }, ['133 - 146']);
	reads(parseReferenceRange, { lower: -2, upper: 2 }, ['-2-2', '-2 to +2']);
	reads(parseReferenceRange, { lower: 0, upper: 5 }, ['0-5']);
	reads(parseReferenceRange, { upper: 30 }, ['<30', '<= 30', '≤30', 'Up to 30']);
	reads(parseReferenceRange, { lower: 60 }, ['>60', '≥ 60']);
	reads(parseReferenceRange, { text: '<1:80' }, ['<1:80']);
	refuses(parseReferenceRange, 'higher bound first', ['5.3-3.5']);
	refuses(parseReferenceRange, 'one number', ['30']);
	refuses(parseReferenceRange, 'decimals or thousands', ['3,5-5,3']);
});

describe("a result's status and time", () => {
	reads(parseResultStatus, 'final', ['F', 'Final']);
	reads(parseResultStatus, 'pending', ['P', 'pending', 'Preliminary']);
	reads(parseResultStatus, 'corrected', ['C', 'Amended']);
	refuses(parseResultStatus, 'choices', ['X']);
	reads(parseInstant, '2026-11-24T09:30:00Z', ['202611240930', 202611240930, '20261124093000']);
	reads(parseInstant, '2027-07-01T08:30:00Z', ['202707010930', '20270701103000+0200']);
	refuses(parseInstant, 'not a time', ['202611242530']);
});
