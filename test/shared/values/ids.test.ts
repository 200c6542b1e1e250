import { parseId, parseIds, parseNhsNumber } from '../../../nodes/shared/values/ids';
import { InvalidValue } from '../../../nodes/shared/values/invalidValue';
import { seededRandom } from '../../support/random';
import { outcome, reads, refuses } from './examples';

const ID = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
const OTHER = '00000000-0000-4000-8000-00000000000a';

describe('an id', () => {
	reads(parseId, ID, [ID, ID.toUpperCase(), ` ${ID}\n`, `\ufeff${ID}\u00a0`]);
	refuses(parseId, 'not an ID', [
		'undefined',
		'Ann Example',
		'../patients',
		'a?b=c',
		`${ID}/cancellations`,
		`${ID}?a=b`,
		`${ID}\n${OTHER}`,
		ID.slice(1),
		42,
		'',
	]);
	refuses(parseId, 'is empty', [undefined, null]);
	refuses(parseId, 'not text', [{ id: ID }, [ID]]);
});

describe('a list of ids', () => {
	reads(
		parseIds,
		[ID, OTHER],
		[
			[ID, OTHER],
			`${ID}, ${OTHER},`,
			`${ID}\r\n${OTHER}`,
			`${ID};${OTHER};${ID.toUpperCase()}`,
			[ID, null, '', OTHER],
		],
	);
	refuses(parseIds, 'not an ID', [`${ID}, undefined`]);
	refuses(parseIds, 'nothing in it', [', ,', [undefined], []]);
	refuses(parseIds, 'too long a list', [Array(10_001).fill(ID), `${ID},`.repeat(10_001)]);
});

describe('an NHS number', () => {
	reads(parseNhsNumber, '9990000018', [
		'999 000 0018',
		'999-000-0018',
		9990000018,
		'9990000018.0',
		"'9990000018",
		'999\u00a0000\u00a00018',
	]);
	refuses(parseNhsNumber, 'check digit', ['9990000019']);
	refuses(parseNhsNumber, '10 digits', ['999000001', '999000005.0', '99900000180', 'N/A']);
	refuses(parseNhsNumber, 'lost digits', ['9.99E+09']);
	refuses(parseNhsNumber, 'placeholder', ['0000000000', '111 111 1111', 9999999999]);

	it('takes only the check digit of the modulus 11 rule', () => {
		const random = seededRandom(6);
		for (let run = 0; run < 100; run++) {
			const stem = `999${random.int(100_000, 899_999)}`;
			const sum = [10, 9, 8, 7, 6, 5, 4, 3, 2].reduce(
				(total, weight, index) => total + weight * Number(stem[index]),
				0,
			);
			const check = (11 - (sum % 11)) % 11;
			const taken = [...'0123456789'].filter(
				(digit) => !(outcome(parseNhsNumber, stem + digit) instanceof InvalidValue),
			);
			expect(taken).toEqual(check === 10 ? [] : [String(check)]);
		}
	});
});
