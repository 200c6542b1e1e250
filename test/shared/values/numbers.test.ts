import { majorUnits, parseNumber, wholeNumberBetween } from '../../../nodes/shared/values/numbers';
import { seededRandom } from '../../support/random';
import { reads, refuses } from './examples';

describe('a number', () => {
	reads(parseNumber, 5.4, [5.4, '5.4', ' 5.4 ', '+5.40', "'5.4", '5.4\u00a0', '54e-1']);
	reads(parseNumber, 0, [0, '0', '0.0']);
	reads(parseNumber, -0.5, ['-.5', '−0.5']);
	reads(parseNumber, 1250.5, ['1,250.5']);
	reads(parseNumber, 1_250_000, ['1,250,000']);
	refuses(parseNumber, 'decimals or thousands', ['5,4', '1,250', '1.250,5', '12,50.5', '0,125.5']);
	refuses(parseNumber, 'not a number', [
		'',
		'N/A',
		'5.4 mmol/L',
		'5 4',
		'3-5',
		'0x10',
		'10²',
		'1e999',
		'NaN',
		'<0.5',
		true,
	]);
	refuses(parseNumber, 'calculation that failed', [NaN, Infinity]);

	it('reads back any number that a program prints', () => {
		const random = seededRandom(5);
		const numbers = Array.from(
			{ length: 500 },
			() => (random.next() - 0.5) * 10 ** random.int(-12, 25),
		);
		expect(numbers.map((number) => parseNumber(String(number)))).toEqual(numbers);
	});
});

describe('a whole number', () => {
	reads(wholeNumberBetween(1, 7), 7, [7, '7.0']);
	refuses(wholeNumberBetween(1, 7), 'out of range', [0, 8]);
	refuses(wholeNumberBetween(1), 'out of range', ['9007199254740993']);
	refuses(wholeNumberBetween(1), 'not a whole number', [2.5]);
});

describe('money in major units', () => {
	reads(majorUnits, 19.99, [1999]);
	reads(majorUnits, 0, [0]);
	reads(majorUnits, null, [null, undefined]);
});
