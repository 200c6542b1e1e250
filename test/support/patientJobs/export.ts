import type { Clinic } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import { DAY, stamp } from '../../../sandbox/clinic/time';
import { FORBIDDEN } from '../mishaps';
import { byId, step } from '../steps';
import { unzip } from '../unzip';
import type { Rig } from './rig';
import { register } from './rig';

const HOME = { email: 'home@example.com', mobile: '07700900001' };
const inDays = (days: number) => stamp(Date.now() + days * DAY);

/** One record of every kind, each of which says `word`. */
function addRecords({ act }: Clinic, patient_id: string, word: string) {
	const own = { patient_id, created_at: inDays(-30) };
	const visit = { ...own, start_time: inDays(-30), information_for_staff_members: word };
	const booking_id = act.addBooking({ ...visit, status: 'arrived' }).id;
	const clinical = { ...own, booking_id, clinician_id: SEED.clinicians.okafor };
	act.addNote({ ...clinical, content: `<p>${word}</p><p>BP &lt;120 &amp; stable</p>` });
	act.addLetter({ ...clinical, filename: 'letter.pdf', bytes: Buffer.from(`${word} letter`) });
	const crp = { observation_value: 0.5, observation_value_precision: '<', notes: word };
	act.addTestResult({
		...clinical,
		title: 'Inflammation',
		filename: 'bloods.pdf',
		bytes: Buffer.from(`${word} result`),
		test_result_items: [
			{ ...crp, observation_name: 'CRP', observation_value_units: 'mg/L' },
			{ observation_name: 'Basophils', observation_value: 0, reference_range_upper_bound: 0.1 },
		].map((item) => ({ reference_range_lower_bound: 0, is_abnormal: false, ...item })),
	});
	const form = act.sendForm({ ...own, digital_form_id: SEED.forms.scored }).id;
	act.completeForm(form, { answers: { 'Low mood': 'Some days' } });
	act.insert('transmissions', {
		...own,
		transmission_type: 'email',
		subject: word,
		status: 'sent',
	});
	act.addLead({ ...own, first_name: 'A', last_name: 'Lead', presenting_problem: word });
	act.insert('payors', { ...own, payor_type: 'patient', notes: word } as never);
	act.addPayment({ ...own, invoice_id: act.addInvoice({ ...own, title: word, total: 12_050 }).id });
	act.addTask({ ...own, content: word });
	act.addListMember(SEED.lists.waiting, patient_id);
}

/** Zoë, and her brother Quentin, who shares her email and phone. */
export function addSiblings(clinic: Clinic) {
	const { act } = clinic;
	const patient_id = register(clinic, 'Zoë Müller', '1990-04-03', HOME);
	addRecords(clinic, patient_id, 'Zinnia');
	addRecords(clinic, register(clinic, 'Quentin Müller', '1992-01-01', HOME), 'Quentin');
	const person = { ...HOME, last_name: 'Muller' };
	act.addLead({ ...person, first_name: 'Zoe', date_of_birth: '1990-04-03' });
	act.addLead({ ...person, first_name: 'Quentin' });

	for (const days of [-7000, 1500]) act.addBooking({ patient_id, start_time: inDays(days) });
	act.cancelBooking(act.addBooking({ patient_id }).id);
	act.addRecall({ patient_id });
	act.cancelBooking(act.addRecall({ patient_id }).id);
	['letter.pdf', 'LETTER.PDF', '../../a:b #1?.txt'].forEach((filename, at) => {
		const bytes = Buffer.from(`further letter ${at}`);
		act.addLetter({ patient_id, filename, bytes, created_at: inDays(at - 20) });
	});
	const content = `K <normal range> and a<b. <script>alert(1)</script><img src=x onerror=alert(1)> See ${clinic.filesUrl}/files/1?expires=1&signature=abc or https://example.com/leaflet`;
	act.addNote({ patient_id, title: '<b>Title</b>', content });
	return patient_id;
}

/** It expects a clinic whose lists ignore the filter `patient_id`. */
export async function exportsPatient({ clinic, run, fileOf }: Rig) {
	const patient_id = addSiblings(clinic);
	const unscanned = clinic.act.addLetter({ patient_id, filename: null });
	clinic.act.edit('letters', unscanned.id, { filename: 'scan.pdf' });
	clinic.faults.add({ ...FORBIDDEN, path: '/v1/human_tasks' });
	// The first link has expired, and the download from the fresh one breaks off once.
	clinic.faults.add({ ...FORBIDDEN, path: /^\/files\// });
	clinic.faults.add({ kind: 'dropAfter', path: /^\/files\// });

	const { items, json } = await run(step('patient.export', { patientId: byId(patient_id) }));

	const missing = [
		{
			what: expect.stringMatching(/^Letters: scan.pdf, /),
			why: expect.stringContaining('malware'),
		},
		{ what: 'Tasks for staff', why: expect.stringContaining('did not allow this') },
	];
	const record_counts = {
		...{ patient: 1, connections: 1, bookings: 6, notes: 2, letters: 5, test_results: 1 },
		...{ form_responses: 1, transmissions: 1, leads: 2, payors: 1, invoices: 1, payments: 1 },
		...{ tasks: 0, lists: 1 },
	};
	const patient_name = 'Zoë Müller';
	expect(json).toEqual([
		{ patient_id, patient_name, is_complete: false, missing, record_counts, file_count: 5 },
	]);
	const zip = await fileOf(items[0]);
	const entries = unzip(zip).map(([path, content]) => [path, String(content)]);
	expect(entries.filter(([path]) => !/^records\/|^summary/.test(path))).toEqual([
		['letters/001 letter.pdf', 'Zinnia letter'],
		['letters/002 letter.pdf', 'further letter 0'],
		['letters/003 LETTER.PDF', 'further letter 1'],
		['letters/004 a b #1.txt', 'further letter 2'],
		['test_results/005 bloods.pdf', 'Zinnia result'],
	]);
	const texts = Object.fromEntries(entries);

	for (const [kind, count] of Object.entries(record_counts).filter(([, count]) => count > 0))
		expect(JSON.parse(texts[`records/${kind}.json`])).toHaveLength(count);
	expect(texts['records/tasks.json']).toBeUndefined();
	expect(JSON.parse(texts['records/missing.json'])).toEqual(missing);
	expect(JSON.stringify([entries, json])).not.toMatch(
		/Quentin|signature|127\.0\.0\.1|pay\.example/,
	);

	const page = texts['summary.html'];
	for (const shown of [
		'Zinnia<br>BP &lt;120 &amp; stable',
		'K &lt;normal range&gt; and a&lt;b. &lt;script&gt;alert(1)',
		'See (link removed) or https://example.com/leaflet',
		'<td>&lt;0.5 mg/L</td>',
		'<td>Basophils</td><td>0</td><td>from 0 to 0.1</td>',
		'<dt>Low mood</dt><dd>Some days</dd>',
		'120.50 GBP',
		'Dr Ngozi Okafor',
		'Waiting list',
		'href="./letters/004%20a%20b%20%231.txt"',
		'still being scanned for malware',
	])
		expect(page).toContain(shown);
	expect(page).not.toMatch(/<script|<img|<b>Title|undefined|null|\[object/);
	return zip;
}
