import { simplifyTestResult } from '../../../../nodes/PracticeRecords/testResult';
import { mayBeAbnormal } from '../../../../nodes/shared/model/abnormal';
import { SEED } from '../../../../sandbox/clinic';
import { like, outcomes } from '../expected';
import { CONTINUE, usePractice, useRegistered } from './practice';

const ADA = '9990000107,03/04/1985';

it.each([
	['windows-1252', (text: string) => Buffer.from(text, 'latin1')],
	['UTF-8 with its mark', (text: string) => Buffer.from(`\ufeff${text}`)],
	['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('reads %s, however late its first accent comes', async (_, save) => {
	const { clinic, patients } = await usePractice();
	const padding = `Al Lee,1/1/1990,${'x'.repeat(30_000)}\n`.repeat(10);

	await patients(save(`Name,DOB,Remarks\n${padding}Hélène Lee,3/4/1985,`));

	expect(clinic.data.patients.all().at(-1).first_name).toBe('Hélène');
});

it('points to Columns only where the refusal is shown in the editor', async () => {
	const { patients } = await usePractice();
	const file = ['Name,Age', 'Ada Quill,41'];

	expect((await patients(file)).error.description).toContain('under Columns');
	expect((await patients(file, {}, CONTINUE)).json[0].error).not.toContain('Columns');
});

describe("a diary's clinicians and services", () => {
	const visit = (day: number, rest: string) => `${ADA},${day}/07/2032 09:30,${rest}`;

	it('are known by their cells, but not in a column about who made the booking', async () => {
		const { clinic, bookings } = await useRegistered();

		const { json } = await bookings([
			'NHS No,DOB,Start,Type,Created by,Ressource,Leistung',
			visit(13, 'In person,Rahman,Dr Okafor,GP follow-up'),
			visit(14, 'In person,Rahman,Dr Nobody,GP follow-up'),
		]);

		expect(outcomes(json)).toEqual(like('created', 'rejected: The clinician matches no'));
		expect(json[0].ignored_columns).toEqual(['Type', 'Created by']);
		expect(clinic.data.bookings.all()).toMatchObject([{ clinician_id: SEED.clinicians.okafor }]);
	});

	it('can be given other names once for the whole file', async () => {
		const { bookings } = await useRegistered();
		const file = ['NHS No,DOB,Start,With,Service', visit(13, 'NO,Review'), visit(14, 'no,REVIEW')];

		const unknown = await bookings(file);
		const mapped = await bookings(file, {
			options: { otherNames: 'NO = Okafor\r\n\r\nReview=GP follow-up' },
		});
		const mistyped = await bookings(file, { options: { otherNames: 'Review' } });

		expect(outcomes(unknown.json)[0]).toMatch(/^rejected: .*'Other Names', like: Review = /);
		expect(outcomes(mapped.json)).toEqual(['created', 'created']);
		expect(mistyped.error.message).toMatch(/Other Names.*two names/);
	});
});

it.each([
	['Start (UTC),Remarks', '12/07/2032 09:30,', '09:30'],
	['Start,TZ', '12/07/2032 09:30,UTC+2', '07:30'],
	['Start,TZ', '12/07/2032 09:30,GMT Standard Time', '08:30'],
	['Start,TZ', '2032-07-12T09:30:00Z,Asia/Tokyo', '09:30'],
	['Start,Invitee Time Zone', '2032-07-12T09:30:00Z,Asia/Tokyo', '09:30'],
	['Start,Invitee Time Zone', '12/07/2032 09:30,Europe/London', '08:30'],
	['Start,Invitee Time Zone', '12/07/2032 09:30,Asia/Tokyo', undefined],
	['Start,TZ', '12/07/2032 09:30,GMT', undefined],
	['Start,TZ', '12/07/2032 09:30,IST', undefined],
	['Start,UTC offset', '12/07/2032 09:30,-05:00', '14:30'],
	['Start,AM/PM', '12/07/2032 07:30,PM', undefined],
	['Start,Session', '12/07/2032 14:30,PM', '13:30'],
	['Start,Notes', '12/07/2032 09:30,CANCELLED - unwell', undefined],
	['Start,Notes', '12/07/2032 09:30,Cancelled twice before', '08:30'],
])('books %s of %s at %s UTC', async (headings, cells, time) => {
	const { clinic, bookings } = await useRegistered();

	const { json } = await bookings([
		`NHS No,DOB,With,Service,${headings}`,
		`${ADA},Okafor,GP follow-up,${cells}`,
	]);

	expect([json[0].outcome, clinic.data.bookings.all()[0]?.start_time.slice(11, 16)]).toEqual([
		time ? 'created' : 'rejected',
		time,
	]);
});

it.each([
	['Result,Range', '4.1,3.5-5.3', false],
	['Result,Range', 'Not detected,Negative', false],
	['Result,Range', '≥90,>60', false],
	['Result,Range', 'Reactive,Non-reactive', true],
	['Result,Range', 'Equivocal,Negative', null],
	['Result,Units', '4.1,mmol/L', null],
	['Result,Units,Range', '4.1,mg/dL,3.5-5.3 mmol/L', null],
	['Result,Comparator,Range', '10,<=,5-30', null],
	['Value,Value text,Range', '10,<10,10-30', true],
	['Result,Interpretation', '4.1,Suggests a deficiency', null],
	['Result,Range', '14,<14', true],

	['Result,Value,Range', 'Positive,0.9,0-1', true],
	['Result,In range', '6.8,N', true],
	['Result,Flag,Interpretation', '4.1,N,High', true],
])('judges %s of %s as abnormal: %s', async (headings, cells, verdict) => {
	const { clinic, results } = await useRegistered();

	await results([`NHS No,DOB,Test,Collected,${headings}`, `${ADA},K,24/11/2026,${cells}`]);

	const [result] = clinic.data.testResults.all();
	expect([simplifyTestResult(result).has_abnormal_item, mayBeAbnormal(result)]).toEqual([
		verdict,
		verdict !== false,
	]);
});

it('lets no column that only looks like flags make a result normal', async () => {
	const { clinic, results } = await useRegistered();

	await results([
		'NHS No,DOB,Collected,Test,Result,Range,Grade',
		`${ADA},24/11/2026,K,6.8,3.5-5.3,N`,
		`${ADA},25/11/2026,K,4,3.5-5.3,H`,
	]);

	expect(clinic.data.testResults.all().map(mayBeAbnormal)).toEqual([true, true]);
});

it('asks for a look at a result that is only a file, and waits for one that is pending', () => {
	expect(mayBeAbnormal({ id: '1', test_result_items: [] })).toBe(true);
	expect(mayBeAbnormal({ id: '1', test_result_items: [{ status: 'pending' }] })).toBe(false);
});
