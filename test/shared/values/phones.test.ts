import {
	getCountries,
	getCountryCallingCode,
	getExampleNumber,
	parsePhoneNumber,
} from 'libphonenumber-js/max';
import examples from 'libphonenumber-js/mobile/examples';

import { parseCountry } from '../../../nodes/shared/values/countries';
import {
	parseDialCountry,
	parseE164,
	parsePhone,
	storedE164,
} from '../../../nodes/shared/values/phones';
import { InvalidValue } from '../../../nodes/shared/values/invalidValue';
import { seededRandom } from '../../support/random';
import { outcome, reads, refuses } from './examples';

const inCountry = (country) => (value) => parsePhone(value, country);

describe('a phone number', () => {
	reads(parsePhone, { national: '07700900123', country: 'GB' }, [
		'07700 900123',
		7700900123,
		'+44 (0)7700 900123',
		'0044 7700-900123',
		'(07700) 900.123',
		447700900123,
		'44 (0)7700 900123',
		'7700900123.0',
		"'07700900123",
		'tel:+447700900123',
		'\u202a+44\u00a07700\u00a0900123\u202c',
	]);
	reads(parsePhone, { national: '02079460123', country: 'GB' }, ['020 7946 0123', 2079460123]);
	reads(parsePhone, { national: '639981234', country: 'FR' }, [
		'+33 6 39 98 12 34',
		'0033 (0)6 39 98 12 34',
	]);
	reads(inCountry('FR'), { national: '639981234', country: 'FR' }, [
		'06 39 98 12 34',
		639981234,
		'639981234.0',
		33639981234,
	]);
	reads(inCountry('CA'), { national: '4165550123', country: 'CA' }, [
		'(416) 555-0123',
		'1 416 555 0123',
		'+1 416 555 0123',
	]);
	reads(parseE164, '+390212345678', ['+39 02 1234 5678']);
	reads((value) => parseE164(value, 'AR'), '+5491123456789', [
		'011 15-2345-6789',
		'+54 9 11 2345 6789',
	]);
	reads((value) => parseE164(value, 'RW'), '+25006123456', ['06 123456', '+250 06123456']);
	reads((value) => parseE164(value, 'ES'), '+34612345678', ['0612 345 678', 34612345678]);
	reads((value) => parseE164(value, 'IN'), '+918123456789', ['081234 56789', 918123456789]);
	refuses(inCountry('US'), 'digits of a +1', ['07700 900123']);
	refuses(parsePhone, 'lost digits', ['7.7009E+09', '4,477E+11', 1e21]);
	refuses(parsePhone, 'not one phone number', [
		'N/A',
		'07700 900123 (mum)',
		'07700 900123 / 07700 900124',
		'020 7946 0123 x12',
		'',
	]);
	refuses(parsePhone, 'digits of a +44', [
		'07700 90012',
		'07700 9001234',
		'770090012.0',
		'06 39 98 12 34',
		33639981234,
		0,
		'07700900123 07700900124',
	]);
	refuses(parsePhone, 'digits of a +33', [
		'+33 6 39 98 12 3',
		'+33 06 39 98 12 3',
		'+33 6 39 98 12 345',
	]);
	refuses(parsePhone, 'North American', ['(202) 555-0123', '999 000 0018']);
	refuses(parsePhone, 'unknown calling code', ['+999 1234567']);
	refuses(inCountry('FR'), 'another country', ['+44 7700 900123']);
	refuses(inCountry('DE'), 'may or may not', ['4915123456789']);
	refuses(inCountry('AQ'), 'no calling code', ['7700900123']);

	it('reads any UK mobile however it is spaced and prefixed', () => {
		const random = seededRandom(3);
		for (let run = 0; run < 500; run++) {
			const digits = `7700900${random.int(100, 999)}`;
			const prefix = random.pick(['0', '+44', '+44 (0)', '0044 ', '44', '+440']);
			const spaced = digits.replace(/\B/g, () => random.pick(['', '', ' ', '-', '\u00a0']));
			expect(parseE164(prefix + spaced)).toBe(`+44${digits}`);
		}
	});
});

describe('a stored number', () => {
	const stored = (pair) => storedE164(pair[0], pair[1]);
	reads(stored, '+447700900123', [
		['07700900123', 'GB'],
		['7700900123', 'gb'],
		['07700900123', ''],
		['447700900123', 'GB'],
		['+44 7700 900123', null],
	]);
	reads(stored, '+33639981234', [
		['639981234', 'FR'],
		['+33639981234', 'GB'],
	]);
	reads(stored, '+393931234567', [['3931234567', 'IT']]);
	reads(stored, null, [
		[null, 'GB'],
		['', ''],
		['12345', 'GB'],
		['7700900123', 'ZZ'],
	]);
});

describe('against libphonenumber-js', () => {
	const mobiles = getCountries().map((country) => getExampleNumber(country, examples));

	it("reads each country's example in international form, and again once stored", () => {
		for (const mobile of mobiles) {
			const { national, country } = parsePhone(mobile.formatInternational());
			expect([parseE164(mobile.number), storedE164(national, country)]).toEqual([
				mobile.number,
				mobile.number,
			]);
		}
	});

	it("reads each country's example in national form", () => {
		const unread = getCountries().flatMap((country, index) => {
			const result = outcome((text) => parseE164(text, country), mobiles[index].formatNational());
			return result === mobiles[index].number ? [] : [[country, result]];
		});
		expect(unread).toEqual([]);
	});

	it('never misreads an example whose plus or trunk prefix a spreadsheet dropped', () => {
		const misread = getCountries().filter((country, index) => {
			const { number, nationalNumber } = mobiles[index];
			return [number.slice(1), nationalNumber]
				.map((text) => outcome((value) => parseE164(value, country), text))
				.some((result) => result !== number && !(result instanceof InvalidValue));
		});
		expect(misread).toEqual([]);
	});

	it('keeps any valid landline or mobile number through E.164', () => {
		const random = seededRandom(4);
		const drawn = [
			...new Set(getCountries().map((country) => getCountryCallingCode(country))),
		].flatMap((code) =>
			Array.from({ length: 40 }, () => {
				const digits = Array.from({ length: random.int(6, 11) }, () => random.int(0, 9));
				return parsePhoneNumber(`+${code}${digits.join('')}`);
			}),
		);
		const valid = drawn
			.filter((phone) => /FIXED_LINE|MOBILE/.test(phone.getType() ?? ''))
			.map(({ number }) => number);
		expect(valid.length).toBeGreaterThan(300);
		expect(valid.filter((number) => outcome(parseE164, number) !== number)).toEqual([]);
	});
});

describe('a country', () => {
	reads(parseCountry, 'GB', [
		'gb',
		'UK',
		'U.K.',
		'United Kingdom',
		'the united kingdom',
		'England',
		'N. Ireland',
		' Scotland ',
	]);
	reads(parseCountry, 'IE', ['Ireland', 'Éire', 'ROI']);
	reads(parseCountry, 'CI', ["Cote d'Ivoire", 'Ivory Coast']);
	reads(parseCountry, 'KN', ['Saint Kitts and Nevis', 'St Kitts & Nevis']);
	refuses(parseCountry, 'not applicable', ['N/A', 'NA', '#N/A', 'n.a.']);
	refuses(parseCountry, 'Northern Ireland', ['NI', 'N.I.']);
	refuses(parseCountry, 'not a country', ['Kent', 'Korea', 'ZZ', '-', 44]);
	reads(parseDialCountry, 'GB', ['+44', 44, '0044', '44.0', 'uk']);
	refuses(parseDialCountry, 'not a country', ['+999']);

	it('knows every country by its English name, and as a dial country by its code', () => {
		const names = new Intl.DisplayNames('en-GB', { type: 'region' });
		expect(getCountries().map((code) => parseCountry(names.of(code)))).toEqual(getCountries());
		expect(getCountries().map(parseDialCountry)).toEqual(getCountries());
	});
});
