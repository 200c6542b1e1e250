import { SEED } from '../../../sandbox/clinic';
import { FORBIDDEN, UNKNOWN_ID } from '../../support/mishaps';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { tryOut } from '../testRuns/editor';
import { fileItem } from './useRecords';

const SIAN = 'Ms Siân Pritchard (born 12 Jun 1984)';
const patientId = byId(SEED.patients.sian);
const dry = (name, parameters = {}, options = {}) =>
	step(name, { ...parameters, options: { ...options, dryRun: true } });
const dryTask = (additionalFields) =>
	taskStep({ content: 'Call', additionalFields, options: { dryRun: true } });

async function useSummaries() {
	const setup = await useClinic({ rateLimits: false });
	const summaries = async (what, options?) => {
		const { error, json } = await setup.run(what, options);
		if (error) throw error;
		return json.map(({ summary }) => summary);
	};
	return { ...setup, summaries };
}

it('is absent from a real write, which reads no names', async () => {
	const { run, sent } = await useSummaries();
	const { json } = await run(taskStep({ additionalFields: { patientId } }));

	expect(json[0]).not.toHaveProperty('summary');
	expect(sent('GET')).toEqual([]);
});

it.each([
	['2027-07-01T08:00:00Z', 'Thu 1 Jul 2027, 09:00'],
	['2027-12-01T09:00:00Z', 'Wed 1 Dec 2027, 09:00'],
])('names the people, and gives %s as London time', async (dueAt, shown) => {
	const { clinic, summaries } = await useSummaries();
	const { title } = clinic.data.forms.get(SEED.forms.intake);
	const form = { patientId, digitalFormId: byId(SEED.forms.intake), additionalFields: { dueAt } };

	expect(await summaries(dry('formResponse.create', form))).toEqual([
		`Would send a form to a patient. Patient: ${SIAN}; Form: ${title}; Due At: ${shown}.`,
	]);
});

describe('an update', () => {
	async function summaryOf(stored, updateFields) {
		const { clinic, summaries } = await useSummaries();
		const { id } = clinic.act.addPatient({ first_name: 'Ada', last_name: 'Quill', ...stored });
		const [summary] = await summaries(dry('patient.update', { patientId: byId(id), updateFields }));
		return String(summary).replace(/^Would update this patient: .*?Ada Quill.*?\. /, '');
	}
	const mobile = { mobile: '07700900111', mobile_country_dial_code: 'GB' };

	it.each([
		[{ city: 'Leeds' }, { city: 'York', firstName: 'Ada' }, 'City: Leeds → York.'],
		[{ city: null }, { city: 'York' }, 'City: (empty) → York.'],
		[{ city: 'Leeds' }, { fieldsToClear: ['city'] }, 'City: Leeds → (empty).'],
		[{ is_opted_out_of_sms: true }, { isOptedOutOfSms: false }, 'Opted Out of SMS: Yes → No.'],
		[mobile, { mobile: '07700 900222' }, 'Mobile: +447700900111 → +447700900222.'],
		[mobile, { mobile: '+44 7700 900111' }, 'It already has these values.'],
	])('of %j with %j says "%s"', async (stored, updateFields, expected) => {
		expect(await summaryOf(stored, updateFields)).toBe(expected);
	});

	it('sees a change at the end of a text too long to quote', async () => {
		const { run, summaries } = await useSummaries();
		const content = 'Feels better. '.repeat(30);
		const { json } = await run(step('note.create', { patientId, additionalFields: { content } }));
		const change = { noteId: byId(json[0].id), updateFields: { content: `${content} Or not.` } };

		expect((await summaries(dry('note.update', change)))[0]).toContain(
			'Content: … better. Feels better. → … better. Feels better. Or not.',
		);
	});
});

it('shows text as it was typed, and a file by its name', async () => {
	const { summaries } = await useSummaries();
	const note = dry('note.create', { patientId, additionalFields: { content: 'CRP <b & rising' } });
	const letters = dry('letter.createMany', { patientId });

	expect(await summaries(note)).toEqual([
		`Would create a note. Patient: ${SIAN}; Content: CRP <b & rising.`,
	]);
	expect(await summaries(letters, { items: [fileItem('a.pdf'), fileItem('b.pdf')] })).toEqual(
		['a.pdf', 'b.pdf'].map(
			(name) =>
				`Would create a letter. Patient: ${SIAN}; File: ${name}; Share With Patient: No; Notify Patient: No.`,
		),
	);
});

it('says what would be canceled or deleted', async () => {
	const { summaries } = await useSummaries();
	const cancel = dry(
		'booking.cancel',
		{ bookingId: byId(SEED.bookings.past) },
		{ allowPast: true },
	);

	expect((await summaries(cancel))[0]).toContain(
		`Would cancel this booking: Consultation for ${SIAN}, `,
	);
	expect(await summaries(dry('list.delete', { listId: byId(SEED.lists.fluClinic) }))).toEqual([
		'Would delete this list: Flu clinic.',
	]);
});

describe('a booking', () => {
	async function useVisit(notify_patient) {
		const setup = await useSummaries();
		const { id } = setup.clinic.act.editBooking(SEED.bookings.past, { notify_patient });
		const options = { allowPast: true, skipDiaryChecks: true };
		const summary = async (verb, updateFields?) => {
			const parameters = { bookingId: byId(id), ...(updateFields && { updateFields }) };
			return (await setup.summaries(dry(`booking.${verb}`, parameters, options)))[0];
		};
		return { ...setup, id, summary };
	}
	const move = { startTime: '2032-07-12 09:30' };
	const emailed = "The patient would be emailed, because the booking's Notify Patient is on.";

	it.each([
		['cancel', true, undefined, true],
		['cancel', false, undefined, false],
		['update', true, move, true],
		['update', false, move, false],
		['update', true, { ...move, notifyPatient: false }, false],
		['update', false, { ...move, notifyPatient: true }, true],
	])(
		'%s with Notify Patient %s and %j tells of an email: %s',
		async (verb, stored, fields, tells) => {
			const { summary } = await useVisit(stored);

			expect(/The patient .*/.exec(String(await summary(verb, fields)))?.[0]).toBe(
				tells ? emailed : undefined,
			);
		},
	);

	it('that is already canceled is said to be', async () => {
		const { clinic, id, summary } = await useVisit(true);
		clinic.act.cancelBooking(id);

		expect(await summary('cancel')).toMatch(
			/^Would change nothing, because this booking is already canceled: Consultation for [^.]*\.$/,
		);
	});
});

it.each([
	[1_209_600, 'Every Second Week'],
	['={{ 3 * 86400 }}', 'Every 3 Days'],
])('gives an interval of %s in words', async (recurringIntervalInSeconds, shown) => {
	const { summaries } = await useSummaries();
	const rule = {
		recurringStartDate: '2032-07-12',
		recurringStartTime: '19:00',
		recurringEndTime: '21:00',
		recurringIntervalInSeconds,
	};
	const additionalFields = {
		clinicianId: byId(SEED.clinicians.okafor),
		availabilityType: 'availability',
		recurrence: { rule },
	};

	expect((await summaries(dry('availabilityPeriod.create', { additionalFields })))[0]).toContain(
		`; Interval: ${shown};`,
	);
});

describe('a change to a record that does not exist', () => {
	const unknown = byId(UNKNOWN_ID);
	const leadUpdate = dry('lead.update', { leadId: unknown, updateFields: { city: 'York' } });

	it.each([
		['patient.update', { patientId: unknown, updateFields: { city: 'York' } }],
		['note.update', { noteId: unknown, updateFields: { title: 'Call' } }],
		['lead.update', { leadId: unknown, updateFields: { city: 'York' } }],
		['payor.update', { patientId, payorId: unknown, updateFields: { notes: 'Excess' } }],
		['list.delete', { listId: unknown }],
		['listMember.remove', { listId: byId(SEED.lists.fluClinic), listMemberId: unknown }],
	])('fails the dry run of %s, as it would the real one', async (name, parameters) => {
		const { run } = await useSummaries();

		expect((await run(dry(name, parameters))).error.message).toMatch(
			new RegExp(`^There is no [a-z ]+ with the ID ${UNKNOWN_ID}`),
		);
	});

	it('is not assumed where the API may only lack the way to read it', async () => {
		const { clinic, summaries } = await useSummaries();
		const [{ id }] = clinic.data.leads.all();
		clinic.faults.add({ ...FORBIDDEN, status: 404, path: /leads\/./, times: 9 });
		const known = dry('lead.update', { leadId: byId(id), updateFields: { city: 'York' } });
		expect((await summaries(known))[0]).toContain('→ York');

		clinic.faults.add({ ...FORBIDDEN, path: /leads$/ });
		expect((await summaries(leadUpdate))[0]).toContain('could not be read');
	});
});

describe('a create that finds its record', () => {
	it('names the patient, and the details that would not be stored', async () => {
		const { summaries } = await useSummaries();
		const ivy = { firstName: 'Ivy', lastName: 'Marsh', dateOfBirth: '25/12/1970' };
		const sian = { firstName: 'Siân', lastName: 'Pritchard', dateOfBirth: '12/06/1984' };
		const create = (additionalFields) => dry('patient.create', { additionalFields });
		const details = 'First Name: Ivy; Last Name: Marsh; Date of Birth: 25 Dec 1970.';

		expect(await summaries(create({ ...sian, city: 'York' }))).toEqual([
			`Would create nothing, because the practice already has this patient: ${SIAN}. These details differ, and would not be stored: City.`,
		]);
		expect(await summaries(create(ivy), { rows: rowsOf(2) })).toEqual([
			`Would create a patient. ${details}`,
			`Would create nothing, because an earlier item would create this patient. ${details}`,
		]);
	});

	it('describes one that has no name', async () => {
		const { run, summaries } = await useSummaries();
		const day = new Date(Date.now() + 70 * 86_400_000).toISOString().slice(0, 10);
		const additionalFields = {
			clinicianId: byId(SEED.clinicians.okafor),
			availabilityType: 'availability',
			startTime: `${day} 20:00`,
			endTime: `${day} 21:00`,
		};
		await run(step('availabilityPeriod.create', { additionalFields }));

		expect((await summaries(dry('availabilityPeriod.create', { additionalFields })))[0]).toMatch(
			/^Would create nothing, because the practice already has this availability period\. Clinician: Dr Ngozi Okafor;.*20:00/,
		);
	});
});

it.each([
	['a British number', { mobile: '07700900111', mobile_country_dial_code: 'GB' }],
	['a French number', { mobile: '0639980111', mobile_country_dial_code: 'FR' }],
	['a mistyped number', { mobile: '77009 111', mobile_country_dial_code: 'GB' }],
])("shows neither a patient's email nor %s in a test run", async (_, number) => {
	const { clinic, credentials } = await useSummaries();
	const ada = { first_name: 'Ada', last_name: 'Quill', email: 'ada@example.com', ...number };
	const { id } = clinic.act.addPatient(ada);
	const updateFields = { email: 'quill@example.com', mobile: '07700 900222' };
	// The cut of a long text falls inside the number.
	const content = `${'Ring ada@example.com. '.repeat(8)}Or try her on 07700 900111 later`;

	const { first } = await tryOut(credentials, [
		step('patient.update', { patientId: byId(id), updateFields }),
		taskStep({ content }),
	]);

	expect(first[1].summary).toMatch(/Ada Quill.*Email: \S+ → \S+; Mobile: .+ → \+44/);
	expect(`${first[1].summary} ${first[2].summary}`).not.toMatch(/example\.com|7700|639980/);
});

it('gives each row of an import its own', async () => {
	const { summaries } = await useSummaries();
	const sian = { Name: 'Siân Pritchard', DOB: '12/06/1984' };
	const results = [
		{ ...sian, Date: '01/06/2026', Test: 'CRP', Result: '<0.5' },
		{ ...sian, Date: '02/06/2026', Test: 'Sodium', Result: '140' },
		{ ...sian, Date: '01/06/2026', Test: 'Ferritin', Result: '80' },
		{ Name: 'Ivy Marsh', DOB: '25/12/1970', Date: 'soon', Test: 'Urea', Result: '5' },
	];
	const people = [sian, { Name: 'Ivy Marsh', DOB: '25/12/1970' }];

	expect(await summaries(dry('testResult.import'), { rows: results })).toEqual([
		...['CRP, Observation Value: <0.5, Observed', 'Sodium,', 'Ferritin,'].map((test) =>
			expect.stringMatching(`^Would create a test result. Patient: Ms Siân.*Name: ${test} `),
		),
		expect.stringMatching(/^Would not import this row\. .*Date/),
	]);
	expect(await summaries(dry('patient.import'), { rows: people })).toEqual([
		'Would change nothing, because the practice already has what this row holds.',
		'Would create a patient. First Name: Ivy; Last Name: Marsh; Date of Birth: 25 Dec 1970.',
	]);
});

it("says that a found row's new detail would not be stored", async () => {
	const { summaries } = await useSummaries();
	const rows = [{ Name: 'Siân Pritchard', DOB: '12/06/1984', Postcode: 'LS1 1AA' }];

	expect(await summaries(dry('patient.import'), { rows })).toEqual([
		'Would change nothing. The practice already has this record, and what differs would not be stored. The postcode is "LS1 1AA" in the sheet but "NW3 9ZZ" in the practice, which is left as it is. To store the sheet\'s, switch on \'Update Existing\'.',
	]);
});

describe('a name that cannot be read', () => {
	const unread = (id) => `Patient: ID ${id} (name not available)`;

	it('fails nothing, and is not asked for again with each item', async () => {
		const { clinic, sent, summaries } = await useSummaries();
		clinic.faults.add({ ...FORBIDDEN, times: 99 });
		const rows = clinic.data.patients
			.all()
			.slice(0, 5)
			.map(({ id }) => ({ id }));

		expect(await summaries(dryTask({ patientId: byId('={{ $json.id }}') }), { rows })).toEqual(
			rows.map(({ id }) => expect.stringContaining(unread(id))),
		);
		expect(sent('GET')).toHaveLength(2);
	});

	it('hides no other name when its record is merely unknown', async () => {
		const { summaries } = await useSummaries();
		const rows = [{ id: UNKNOWN_ID }, { id: patientId.value }];

		expect(await summaries(dryTask({ patientId: byId('={{ $json.id }}') }), { rows })).toEqual([
			expect.stringContaining(unread(UNKNOWN_ID)),
			expect.stringContaining(SIAN),
		]);
	});

	it('is the one that was picked from the list, without its contact details', async () => {
		const { clinic, summaries } = await useSummaries();
		clinic.faults.add({ ...FORBIDDEN, times: 99 });
		const cachedResultName = 'Siân Pritchard · 12 Jun 1984 · sian@example.com';
		const picked = { patientId: { ...patientId, mode: 'list', cachedResultName } };

		expect(
			await summaries(dry('patient.update', { ...picked, updateFields: { city: 'York' } })),
		).toEqual([
			'Would update this patient: Siân Pritchard. City: York. Its present values could not be read.',
		]);
	});
});

it('reads the names for 100 items in 5 requests', async () => {
	const { clinic, sent, summaries } = await useSummaries();
	const rows = rowsOf(100, (index) => ({
		id: clinic.act.addPatient({ first_name: 'Ada', last_name: `Quill${index}` }).id,
	}));
	const assignees = { assignee: [{ assigneeId: byId(SEED.staffMembers.nurse) }] };

	expect(
		await summaries(dryTask({ patientId: byId('={{ $json.id }}'), assignees }), { rows }),
	).toEqual(rows.map((_, index) => expect.stringMatching(`Ada Quill${index}\\b.*Grace Adeyemi`)));
	expect(sent('GET')).toHaveLength(5);
});
