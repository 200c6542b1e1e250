import { parseBoolean, parseChoice, parseKnownChoice } from '../../../nodes/shared/values/choices';
import { outcome, reads, refuses } from './examples';

const choices = [
	{ name: 'Female', value: 'female' },
	{ name: 'Male', value: 'male' },
	{ name: 'Did Not Attend', value: 'did_not_attend' },
	{ name: 'Canceled', value: 'canceled' },
	{ name: 'Inquiry', value: 'inquiry' },
	{ name: 'Less Than', value: '<' },
	{ name: 'Any', value: '' },
];
const choose = (value) => parseChoice(value, choices);

describe('yes or no', () => {
	reads(parseBoolean, true, ['Yes', 'y', 'TRUE', '1', 1, '1.0', true, ' yes\u00a0', '✓']);
	reads(parseBoolean, false, ['No', 'n', 'FALSE', '0', 0, '0.0', false]);
	refuses(parseBoolean, 'neither yes nor no', ['maybe', 'N/A', 'x', 'Y/N', 2, '']);
});

describe('a choice', () => {
	reads(choose, 'female', ['F', 'f', 'Female ', 'FEMALE', 'woman']);
	reads(choose, 'male', ['M', 'male']);
	reads(choose, 'did_not_attend', [
		'Did not attend',
		'did-not-attend',
		'DNA',
		'No show',
		'Didn’t attend',
	]);
	reads(choose, 'canceled', ['cancelled', 'CANCELLED']);
	reads(choose, 'inquiry', ['enquiry']);
	reads(choose, '<', ['<', 'less than']);
	reads(choose, 'added_next_year', ['added_next_year']);
	refuses(choose, 'not one of the choices', [
		'Fem',
		'M/F',
		'N/A',
		'-',
		'o',
		'undefined',
		'null',
		'nan',
		1,
	]);
	refuses((value) => parseKnownChoice(value, choices), 'not one of the choices', [
		'added_next_year',
	]);

	it('lists the choices in its advice', () => {
		expect(outcome(choose, '?')).toHaveProperty('advice', expect.stringContaining('Female, Male'));
	});

	it("prefers a choice's own code to another's label", () => {
		const crossed = [
			{ name: 'Open', value: 'pending' },
			{ name: 'Reopened', value: 'open' },
		];
		expect(parseChoice('open', crossed)).toBe('open');
	});
});
