import { concealContacts, revealContacts } from '../../../nodes/shared/testRuns/contacts';

const EMAIL = expect.stringMatching(/^test-[\da-f]{12}@example\.invalid$/);
const withMarks = (text: string) =>
	text.replace(/test-\w+@example\.invalid/g, 'EMAIL').replace(/(\+44|0)3069990\d{3}/g, 'NUMBER');

it.each([
	["Write to Siân.O'Neill+gp@mail.example.co.uk.", 'Write to EMAIL.'],
	['<p>a@example.com, b@example.com</p>', '<p>EMAIL, EMAIL</p>'],
	['Ring 07700 900123 3 times', 'Ring NUMBER 3 times'],
	['Home (020) 7946-0123, or +44 (0)7700 900123.', 'Home NUMBER, or NUMBER.'],
	['mob:07700900123/00447700900124', 'mob:NUMBER/NUMBER'],
	['In France +33 6 39 98 12 34', 'In France NUMBER'],
	['7700900123', 'NUMBER'],
	[
		'Call 07700\u00a0900\u202f123 or \u202a+44\u00a07700\u00a0900123',
		'Call NUMBER or \u202aNUMBER',
	],
	['<p>07700&nbsp;900123, 020&#160;7946&ndash;0123</p>', '<p>NUMBER, NUMBER</p>'],
	['020–7946–0123, 020 – 7946 0123 or 07700/900123', 'NUMBER, NUMBER or NUMBER'],
	['On 7700 900124, 7700 900 124 or 7700900124.', 'On NUMBER, NUMBER or NUMBER.'],
	['On 447700900125 or 44 20 7946 0123', 'On NUMBER or NUMBER'],
	['Tel07700900126, tel02079460123, mum07700900126thanks', 'TelNUMBER, telNUMBER, mumNUMBERthanks'],
	['On 01/02/2027 07700 900123', 'On 01/02/2027 NUMBER'],
	['o’neill@example.com, ann&#64;example.com', 'EMAIL, EMAIL'],
])('conceals the contacts in the text "%s"', (text, expected) => {
	expect(withMarks(concealContacts({ content: text }).content)).toBe(expected);
});

it.each([
	'01234567-8901-4234-8567-012345678901',
	'2027-03-01T09:00:00+01:00',
	'01-02-2027 10:30',
	'01/02/2027 09:00',
	'NHS number 999 000 0018',
	'INV-0001234567',
	'Hers is 721 234 5678, and his 4471234567',
	'NHS no. 7212345678, CHI 0101851234',
	'INV-7700900123, P0123456789 and 0123456789ab34',
	'£7700900123, 7,700,900.12 and 0.7700900123',
	'01/02/2027 – 03/02/2027, 0900–1700',
	'0.123456789',
	'Glucose +1.5 @ 2 h',
])('leaves the text "%s" as it is', (content) => {
	expect(concealContacts({ content })).toEqual({ content });
});

it.each(['07700\u00a0900\u00a0123', '020–7946–0123', '07700  _  900 123 (mum)', 'oh 77 double oh'])(
	'replaces all of a contact field that holds "%s"',
	(value) => {
		const number = expect.stringMatching(/^03069990\d{3}$/);

		const shown = concealContacts({ mobile: value, phone: value, email: value, phone_number: '' });

		expect(shown).toEqual({ mobile: number, phone: number, email: EMAIL, phone_number: '' });
		expect(concealContacts(shown)).toEqual(shown);
	},
);

it('knows a number however it is written, and its stand-in where that touches a word', () => {
	const shown = concealContacts({ mobile: '07700–900126', content: 'Tel07700&nbsp;900126' });

	expect(revealContacts(shown)).toEqual({ mobile: '+447700900126', content: 'Tel+447700900126' });
});

it('goes by the key where a value could be either', () => {
	const record = {
		nhs_number: '0101851234',
		'When may we phone?': '2027-03-01, 10:00-12:30',
		'Tel.': '7946 0123',
		Mobile: 7700900123,
		total: 7700900123,
		patient_number: '0123456789',
		work_number: '020 7946 0123',
	};

	expect(concealContacts(record)).toEqual({
		...record,
		'Tel.': expect.stringMatching(/^03069990/),
		Mobile: expect.stringMatching(/^03069990/),
		work_number: expect.stringMatching(/^03069990/),
	});
});

it("leaves the practice's own contacts, and changes nothing in place", () => {
	const own = { email: 'dr@example.com', phone: '020 7946 0001' };
	const record = {
		clinician: own,
		clinician_email: own.email,
		payor: { object: 'insurance_company', ...own },
		patient: { email: 'ann@example.com' },
	};

	expect(concealContacts(record)).toEqual({ ...record, patient: { email: EMAIL } });
	expect(record.patient.email).toBe('ann@example.com');
});

it('gives a foreign number one stand-in in both its forms, under the country of that stand-in', () => {
	const patient = { mobile: '2025550123', mobile_country_dial_code: 'US' };

	const shown = concealContacts({ ...patient, phone_number: '+1 202-555-0123' });

	expect(shown.mobile_country_dial_code).toBe('GB');
	expect(shown.phone_number).toBe(`+44${shown.mobile.slice(1)}`);
	expect(concealContacts(shown)).toEqual(shown);
	expect(revealContacts({ mobile: shown.mobile, mobileCountryDialCode: 'GB' })).toEqual({
		mobile: '+12025550123',
		mobileCountryDialCode: '',
	});
});

it('tells 900 numbers apart, and still conceals more than there are stand-ins', () => {
	const people = (count: number) =>
		Array.from({ length: count }, (_, index) => ({ mobile: `+4477009${10_000 + index}` }));

	expect(revealContacts(concealContacts(people(900)))).toEqual(people(900));
	expect(JSON.stringify(concealContacts(people(1100)))).not.toContain('+447');
});

it('takes no longer than a long text is long', () => {
	const start = performance.now();
	concealContacts(['a'.repeat(500_000), '0 '.repeat(250_000), `a@${'b-'.repeat(250_000)}`]);
	expect(performance.now() - start).toBeLessThan(2000);
});
