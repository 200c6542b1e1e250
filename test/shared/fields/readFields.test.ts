import { SEED } from '../../../sandbox/clinic';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const ID = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
const NOTHING = '={{ $json.missing }}';
const ACCEPT = { kind: 'reply', status: 201, body: { id: ID, data: [] } } as const;

const updatePatient = (updateFields) =>
	step('patient.update', { patientId: byId(ID), updateFields });
const book = (parameters) =>
	step('booking.create', {
		patientId: byId(ID),
		serviceVariantId: byId(SEED.variants.consultation),
		startTime: '01/07/2040 09:00',
		...parameters,
	});
const period = (additionalFields) => step('availabilityPeriod.create', { additionalFields });
const weekly = (rule) =>
	period({
		recurrence: {
			rule: {
				recurringStartDate: '01/07/2027',
				recurringStartTime: '9am',
				recurringEndTime: '5pm',
				...rule,
			},
		},
	});
const result = (parameters) =>
	step('testResult.create', { patientId: byId(ID), title: 'Bloods', ...parameters });
const resultItems = (...item) => result({ additionalFields: { testResultItems: { item } } });

async function requestFor(what, row = {}) {
	const { clinic, run } = await useClinic();
	for (const method of ['POST', 'PATCH']) clinic.faults.add({ ...ACCEPT, method, path: /^\/v1\// });
	const { error } = await run(what, { rows: [row] });
	expect(error?.message).toBeUndefined();
	return clinic.requests.findLast(({ method }) => method !== 'GET');
}

describe('what is sent', () => {
	it.each([
		[{ mobile: '7410410123', countryCode: 'India' }, '7410410123', 'IN'],
		[{ mobile: '06 39 98 12 34', countryCode: 'France' }, '639981234', 'FR'],
		[{ mobile: '07700 900123', countryCode: 'France' }, '07700900123', 'GB'],
		[{ mobile: '+44 7700 900123', countryCode: 'India' }, '07700900123', 'GB'],
		[{ mobile: '7700900123', mobileCountryDialCode: 'GB', countryCode: 'IN' }, '07700900123', 'GB'],
		[{ mobile: '7700900123', countryCode: NOTHING }, '07700900123', 'GB'],
	])("reads a number by the address's country, as in %j", async (given, mobile, country) => {
		expect((await requestFor(updatePatient(given))).body).toMatchObject({
			mobile,
			mobile_country_dial_code: country,
		});
	});

	it('converts a row as a receptionist typed it', async () => {
		const row = {
			firstName: ' Siân ',
			lastName: "O'Brien-Nguyễn",
			dateOfBirth: 31140,
			sex: 'F',
			mobile: 7700900123,
			phone: '+33 6 39 98 12 34',
			nhsNumber: '999 000 0018',
			countryCode: 'England',
			isOptedOutOfSms: 'No',
			email: '',
		};
		const additionalFields = Object.fromEntries(
			Object.keys(row).map((name) => [name, `={{ $json.${name} }}`]),
		);

		expect((await requestFor(step('patient.create', { additionalFields }), row)).body).toEqual({
			first_name: 'Siân',
			last_name: "O'Brien-Nguyễn",
			date_of_birth: '1985-04-03',
			sex: 'female',
			mobile: '07700900123',
			mobile_country_dial_code: 'GB',
			phone: '639981234',
			phone_country_dial_code: 'FR',
			nhs_number: '9990000018',
			country_code: 'GB',
			is_opted_out_of_sms: false,
		});
	});

	it('never erases with a blank, and does with Fields to Clear', async () => {
		const { body } = await requestFor(
			updatePatient({
				city: 'Leeds',
				email: NOTHING,
				postcode: '  ',
				isOptedOutOfSms: NOTHING,
				sex: '={{ null }}',
				mobile: NOTHING,
				mobileCountryDialCode: 'FR',
				fieldsToClear: ['address_line_2'],
			}),
		);
		expect(body).toEqual({ city: 'Leeds', address_line_2: null });
	});

	it.each(['=1+1', '{{ 1+1 }}', '={{ $env }}'])('leaves the text %s as it is', async (text) => {
		expect((await requestFor(updatePatient({ city: '={{ $json.text }}' }), { text })).body).toEqual(
			{ city: text },
		);
	});

	it('shows plain text as typed in an HTML field, and passes HTML only when it was chosen', async () => {
		const content = 'BP <120 & stable\n<b>Call</b>';
		const visit = book({
			startTime: '2040-07-01T09:00:00',
			additionalFields: { informationForPatient: content },
		});
		expect((await requestFor(visit)).body.information_for_patient).toBe(
			'BP &lt;120 &amp; stable<br>&lt;b&gt;Call&lt;/b&gt;',
		);
		expect(
			(await requestFor(taskStep({ content, options: { textFormat: 'html' } }))).body.content,
		).toBe(content);
	});

	it("reads the picker's times as London time although n8n runs in New York, and does not notify by default", async () => {
		const { body } = await requestFor(
			book({
				startTime: '2040-07-01T09:00:00',
				additionalFields: { endTime: "={{ DateTime.fromISO('2040-07-01T04:30:00') }}" },
			}),
		);
		expect(body).toMatchObject({
			start_time: '2040-07-01T08:00:00Z',
			end_time: '2040-07-01T08:30:00Z',
			notify_patient: false,
		});
	});

	it('tidies an id, lets an unknown code through, and merges Extra Fields last', async () => {
		const { path, body } = await requestFor(
			step('booking.update', {
				bookingId: byId(` ${ID.toUpperCase()} `),
				updateFields: { status: '={{ "in_theatre" }}', isRemote: false },
				options: { extraFields: '={{ { is_remote: true, room: 4 } }}', skipDiaryChecks: true },
			}),
		);

		expect(path).toBe(`/v1/bookings/${ID}`);
		expect(body).toEqual({
			status: 'in_theatre',
			is_remote: true,
			room: 4,
		});
	});

	it('sends only what a result item states, zero included, and drops an empty one', async () => {
		const { body } = await requestFor(
			resultItems(
				{ observationName: 'CRP', observationValue: '<0.5', referenceRangeLowerBound: '0' },
				{ observationName: NOTHING },
				{ observationValue: '0', isAbnormal: '={{ "Y" }}' },
			),
		);
		expect(body).toEqual({
			patient_id: ID,
			title: 'Bloods',
			automatically_create_resource_permission_for_patient: false,
			notify_patient_of_resource_permission: false,
			test_result_items: [
				{
					observation_name: 'CRP',
					observation_value: 0.5,
					observation_value_precision: '<',
					reference_range_lower_bound: 0,
				},
				{ observation_value: 0, is_abnormal: true },
			],
		});
	});

	it('sends a result as a laboratory writes it', async () => {
		const { body } = await requestFor(
			resultItems(
				{ observationValue: '5.9 H', isAbnormal: '=H', referenceRange: '3.5-5.3', status: '=F' },
				{ observationValue: '<10 IU/mL', referenceRange: '<30', observedAt: '=202611240930' },
				{ observationValue: 'Negative', isAbnormal: '=Normal' },
			),
		);
		expect(body).toHaveProperty('test_result_items', [
			{
				observation_value: 5.9,
				is_abnormal: true,
				reference_range_lower_bound: 3.5,
				reference_range_upper_bound: 5.3,
				status: 'final',
			},
			{
				observation_value: 10,
				observation_value_precision: '<',
				observation_value_units: 'IU/mL',
				reference_range_upper_bound: 30,
				observed_at: '2026-11-24T09:30:00Z',
			},
			{ observation_text: 'Negative', is_abnormal: false },
		]);
	});

	it('reads a year of birth of two digits', async () => {
		const { body } = await requestFor(updatePatient({ dateOfBirth: '03/04/85' }));
		expect(body).toEqual({ date_of_birth: '1985-04-03' });
	});

	it.each([
		['in the future', updatePatient({ dateOfBirth: '03/04/2185' })],
		['a placeholder', updatePatient({ dateOfBirth: '01/01/1900' })],
		['below', resultItems({ referenceRangeLowerBound: '5', referenceRangeUpperBound: '3' })],
	])('refuses what is %s', async (cause, what) => {
		const { run } = await useClinic();

		expect((await run(what)).error.message).toContain(cause);
	});

	it('completes a recurrence from its first date', async () => {
		expect((await requestFor(weekly({}))).body).toEqual({
			is_recurring: true,
			recurring_strategy: 'simple',
			recurring_interval_in_seconds: 604800,
			recurring_day_number_of_week: 4,
			recurring_start_date: '2027-07-01',
			recurring_start_time: '09:00:00',
			recurring_end_time: '17:00:00',
		});
	});

	it.each(['Thursday', 'thu', 4])('takes %j as a weekday', async (day) => {
		const { body } = await requestFor(
			weekly({ recurringDayNumberOfWeek: `={{ ${JSON.stringify(day)} }}` }),
		);
		expect(body.recurring_day_number_of_week).toBe(4);
	});
});

describe('what is refused before any request', () => {
	const patients = (filters) => step('patient.getAll', { filters });

	it.each([
		[
			"'Date of Birth' seems to have its day and month swapped",
			updatePatient({ dateOfBirth: '12/25/1970' }),
		],
		[
			"'Opted Out of SMS' is neither yes nor no",
			updatePatient({ isOptedOutOfSms: '={{ "maybe" }}' }),
		],
		['contradicts another field', updatePatient({ city: 'Leeds', fieldsToClear: ['city'] })],
		[
			"'Fields to Clear' is not one of the choices",
			updatePatient({ fieldsToClear: '={{ ["last_name"] }}' }),
		],
		["'Patient' is empty", step('patient.get', { patientId: byId(NOTHING) })],
		["'Patient' is not an ID", step('patient.get', { patientId: byId('../patients') })],
		["'Patient' is not an ID", step('patient.get', { patientId: byId('a?b=c') })],
		[
			"'Patient' is empty, and without it",
			step('invoice.getAll', { filters: { patientId: byId(NOTHING) } }),
		],
		[
			"'Booking' is empty, and without it",
			step('letter.getAll', { filters: { bookingId: byId('') } }),
		],
		["'Email' is empty, and without it", patients({ email: NOTHING })],
		["'Last Name' is empty, and without it", patients({ firstName: 'Ada', lastName: ' ' })],
		["'Phone Number' is empty, and without it", patients({ phoneNumber: NOTHING })],
		["'Date of Birth' is empty, and without it", patients({ dateOfBirth: NOTHING })],
		["'Patient IDs' is empty, and without it", patients({ ids: '={{ [] }}' })],
		[
			'has a filter with no value',
			step('note.getAll', { options: { extraQuery: '{"patient_id": ""}' } }),
		],
		["'Extra Fields (JSON)' is not a JSON object", taskStep({ options: { extraFields: '{oops' } })],
		["'Due Date' is an invalid date", taskStep({ dueDate: "={{ DateTime.fromISO('soon') }}" })],
		[
			'its main fields are empty',
			step('patient.create', { additionalFields: { lastName: NOTHING, isOptedOutOfSms: false } }),
		],
		["'Start Time' has no time of day", book({ startTime: '2027-07-01' })],
		["'Start Time' has no time of day", book({ startTime: '2040-07-01T00:00:00' })],
		[
			"'End Time' is not after 'Start Time'",
			book({ additionalFields: { endTime: '01/07/2040 09:00' } }),
		],
		[
			"A recall has no 'Status'",
			book({
				timing: 'recall',
				recallDueDate: '01/07/2027',
				additionalFields: { status: 'confirmed' },
			}),
		],
		[
			"'To' is empty",
			step('booking.getAll', { startTimeFrom: '01/07/2027', startTimeTo: NOTHING }),
		],
		[
			"'To' is before 'From'",
			step('booking.getAll', { startTimeFrom: '02/07/2027', startTimeTo: '01/07/2027' }),
		],
		[
			"'End Date' is before 'Start Date'",
			step('agenda.getAll', {
				clinicianId: byId(ID),
				startDate: '02/07/2027',
				endDate: '01/07/2027',
			}),
		],
		[
			'nothing to search for',
			step('organization.search', { filters: { organizationType: 'gp_practice' } }),
		],
		["'Name' is too short", step('organization.search', { filters: { name: 'A' } })],
		['The period has no times', period({ notes: 'Away' })],
		["'Until' in 'Recurrence' is empty", weekly({ recurringEndTime: '' })],
		["'Until' is not after 'From'", weekly({ recurringEndTime: '8am' })],
		["'Last Date' is not after 'First Date'", weekly({ recurringEndDate: '01/07/2027' })],
		["does not fall on its 'Weekday'", weekly({ recurringDayNumberOfWeek: '1' })],
		[
			"'File URL' is not an HTTPS address",
			result({ fileSource: 'url', fileUrl: 'http://files.example.com/a.pdf' }),
		],
		[
			"'Value' in entry 2 of 'Result Items' has a comma",
			resultItems({ observationValue: '5.4' }, { observationValue: '5,4' }),
		],
		[
			'contradicts another field',
			resultItems({ observationValue: '<0.5', observationValuePrecision: '>' }),
		],
	])('%s', async (message, what) => {
		const { clinic, run } = await useClinic();
		const { error } = await run(what);

		expect(error.message).toContain(message);
		expect(error.message).toContain('(item 1');
		expect(error.description).toBeTruthy();
		expect(clinic.requests).toEqual([]);
	});
});
