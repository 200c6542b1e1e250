import { BLANK_PERIOD } from '../practice/diary';
import { NO_ADDRESS } from '../practice/people';
import type { Practice } from '../practice/practice';
import type { Address, Question, Stage } from '../store/rows';
import { newRow } from '../store/table';
import { addDays, londonTime, stamp, weekdayOf, ZONE } from '../time';
import { fixedId, type SeedIds } from './ids';

/** Makes a seeded row's id and creation time. */
type Since = (id: string) => { id: string; created_at: string };

export const london = (address_line_1: string, postcode: string): Address => ({
	...NO_ADDRESS,
	address_line_1,
	city: 'London',
	postcode,
	country_code: 'GB',
});

function seedOrganizations({ data, ids }: Practice, since: Since): void {
	for (const [key, name, organization_type, street, postcode] of [
		['practice', 'Larkspur Clinic', 'private_practice', '12 Larkspur Mews', 'W1G 9ZZ'],
		['riversideGp', 'Riverside Surgery', 'gp_practice', '3 Ferry Walk', 'SE1 9ZZ'],
		['parkGp', 'Parkview Medical Centre', 'gp_practice', '88 Linden Road', 'N4 9ZZ'],
		['laboratory', 'Riverside Pathology', 'laboratory', '5 Assay Lane', 'EC1 9ZZ'],
	] as const) {
		const subdomain = name.toLowerCase().replaceAll(' ', '-');
		const contact = { email: `${subdomain}@example.com`, phone: '02079460000', subdomain };
		const fields = { name, organization_type, currency: 'gbp', time_zone: ZONE, ...contact };
		data.organizations.insert(
			{ ...fields, ...london(street, postcode) },
			since(ids.organizations[key]),
		);
	}
	for (const [key, name, street, postcode] of [
		['marylebone', 'Marylebone', '12 Larkspur Mews', 'W1G 9ZZ'],
		['richmond', 'Richmond', '7 Heron Yard', 'TW9 9ZZ'],
	] as const) {
		data.locations.insert({ name, ...london(street, postcode) }, since(ids.locations[key]));
	}
	const { albion, meridian } = ids.insuranceCompanies;
	data.insuranceCompanies.insert({ name: 'Albion Health Cover' }, since(albion));
	data.insuranceCompanies.insert({ name: 'Meridian Mutual' }, since(meridian));
	const { solicitors, embassy } = ids.alternativePayors;
	data.alternativePayors.insert({ name: 'Finch & Rowe', payor_type: 'legal' }, since(solicitors));
	data.alternativePayors.insert(
		{ name: 'Ruritanian Embassy', payor_type: 'other' },
		since(embassy),
	);
}

function seedStaff({ data, ids }: Practice, since: Since): void {
	for (const [key, title, first_name, last_name, medical_specialty] of [
		['okafor', 'Dr', 'Ngozi', 'Okafor', 'General practice'],
		['lindqvist', 'Dr', 'Erik', 'Lindqvist', 'Dermatology'],
		['rahman', 'Ms', 'Leila', 'Rahman', 'Physiotherapy'],
	] as const) {
		const fields = { title, first_name, last_name, medical_specialty, email: `${key}@example.com` };
		data.clinicians.insert(fields, since(ids.clinicians[key]));
	}
	for (const [key, first_name, last_name] of [
		['reception', 'Beth', 'Marsh'],
		['manager', 'Daniel', 'Costa'],
		['nurse', 'Grace', 'Adeyemi'],
	] as const) {
		const fields = { title: null, first_name, last_name, email: `${key}@example.com` };
		data.staffMembers.insert(fields, since(ids.staffMembers[key]));
	}
}

function seedServices({ data, ids }: Practice, since: Since): void {
	for (const [key, name, description, duration_minutes, is_bookable_online] of [
		['consultation', 'Consultation', 'A first visit about a new problem', 30, true],
		['followUp', 'Follow-up', 'A review after treatment or tests', 15, false],
		['physiotherapy', 'Physiotherapy', 'Assessment and exercises', 45, true],
		['vaccination', 'Vaccination', 'Given by any of the doctors', 15, true],
	] as const) {
		const fields = { name, description, duration_minutes, is_bookable_online, tax_rate: 0 };
		data.services.insert(fields, since(ids.services[key]));
	}
	for (const [key, service, description, pounds, clinician, location] of [
		['consultation', 'consultation', 'GP consultation', 180, 'okafor', 'marylebone'],
		['videoConsultation', 'consultation', 'GP consultation by video', 140, 'okafor', null],
		['skinConsultation', 'consultation', 'Skin consultation', 250, 'lindqvist', 'marylebone'],
		['followUp', 'followUp', 'GP follow-up', 90, 'okafor', 'marylebone'],
		['skinFollowUp', 'followUp', 'Skin follow-up', 120, 'lindqvist', 'marylebone'],
		['physiotherapy', 'physiotherapy', 'Physiotherapy session', 85, 'rahman', 'richmond'],
		['vaccination', 'vaccination', 'Travel vaccination', 60, null, 'marylebone'],
	] as const) {
		data.serviceVariants.insert(
			{
				service_id: ids.services[service],
				description,
				net_price: pounds * 100,
				currency: 'gbp',
				clinician_id: clinician && ids.clinicians[clinician],
				location_id: location && ids.locations[location],
				permits_remote_bookings: clinician === 'okafor',
			},
			since(ids.variants[key]),
		);
	}
}

function seedAvailability({ data, ids, settings }: Practice, since: Since, today: string): void {
	const longAgoSunday = addDays(today, -weekdayOf(today) - 364);
	for (const [key, weekdays] of [
		['okafor', [1, 2, 3, 4, 5]],
		['lindqvist', [2, 4]],
		['rahman', [1, 3, 5]],
	] as const) {
		const clinician_id = ids.clinicians[key];
		const own = data.serviceVariants.where('clinician_id', clinician_id).map(({ id }) => id);
		const shared = key === 'rahman' ? [] : [ids.variants.vaccination];
		for (const weekday of weekdays) {
			data.availabilityPeriods.insert(BLANK_PERIOD, {
				...since(fixedId(`${settings.idSalt}period/${key}/${weekday}`)),
				clinician_id,
				service_variant_ids: [...own, ...shared],
				is_recurring: true,
				recurring_strategy: 'simple',
				recurring_interval_in_seconds: 604_800,
				recurring_day_number_of_week: weekday,
				recurring_start_date: addDays(longAgoSunday, weekday),
				recurring_start_time: '09:00:00',
				recurring_end_time: '17:00:00',
			});
		}
	}
	data.availabilityPeriods.insert(BLANK_PERIOD, {
		...since(ids.availabilityPeriods.leave),
		availability_type: 'unavailability',
		clinician_id: ids.clinicians.lindqvist,
		start_time: stamp(londonTime(addDays(today, 21))),
		end_time: stamp(londonTime(addDays(today, 28))),
		notes: 'Annual leave',
	});
}

type QuestionOutline = [title: string, type: string, choices?: string[]];

const HOW_OFTEN = ['Never', 'Some days', 'Most days', 'Every day'];
const INTAKE: QuestionOutline[] = [
	['Reason for visit', 'text_input'],
	['Do you smoke?', 'single_choice_input', ['No', 'Yes']],
	['Allergies', 'multiple_choice_input', ['None', 'Penicillin', 'Latex', 'Nuts']],
	['Weight in kg', 'number_input'],
	['Date of last check-up', 'date_input'],
	['I agree to the privacy notice', 'consent_required'],
];
const WELLBEING = ['Low mood', 'Worry', 'Poor sleep', 'Tiredness', 'Pain', 'Poor appetite'].map(
	(title): QuestionOutline => [title, 'single_choice_input', HOW_OFTEN],
);

const question = (
	[title, question_type, choices = []]: QuestionOutline,
	at: number,
	salt: string,
): Question => ({
	id: fixedId(`${salt}question/${title}`),
	title,
	help_text: null,
	is_answer_required: true,
	list_order_number: at + 1,
	question_type,
	choices: choices.map((choice, points) => ({
		id: fixedId(`${salt}choice/${title}/${choice}`),
		title: choice,
		text_value: choice.toLowerCase().replace(' ', '_'),
		numerical_value: choices === HOW_OFTEN ? points : null,
	})),
});

const FORMS = [
	['intake', 'New patient intake', 'Please fill this in before your visit.', INTAKE],
	['scored', 'Wellbeing check', 'How often in the last fortnight?', WELLBEING],
] as const;

function seedFormsAndPipelines({ data, ids, settings }: Practice, since: Since): void {
	for (const [key, title, patient_instructions, outlines] of FORMS) {
		const fields = { title, patient_instructions, attachment_url: null };
		const questions = outlines.map((outline, at) => question(outline, at, settings.idSalt));
		data.forms.insert({ ...fields, questions }, since(ids.forms[key]));
	}
	const stage = (key: keyof SeedIds['stages'], position: number): Stage => ({
		...newRow(since(key).created_at),
		id: ids.stages[key],
		name: key.charAt(0).toUpperCase() + key.slice(1),
		position: position + 1,
		is_conversion_stage: key === 'converted' || key === 'accepted',
		is_lost_stage: key === 'lost' || key === 'declined',
	});
	for (const [key, name, lead_type, stages] of [
		['inquiries', 'Enquiries', 'inquiry', ['new', 'contacted', 'converted', 'lost']],
		['referrals', 'Referrals', 'referral', ['referred', 'accepted', 'declined']],
	] as const) {
		data.pipelines.insert(
			{ name, lead_type, stages: stages.map(stage) },
			since(ids.pipelines[key]),
		);
	}
	data.lists.insert({ name: 'Waiting list' }, since(ids.lists.waiting));
	data.lists.insert({ name: 'Flu clinic' }, since(ids.lists.fluClinic));
}

/** The practice itself: its places, people, services, diary, forms and pipelines. */
export function seedDirectory(practice: Practice, today: string): void {
	const created_at = stamp(addDays(today, -400));
	const since: Since = (id) => ({ id, created_at });
	seedOrganizations(practice, since);
	seedStaff(practice, since);
	seedServices(practice, since);
	seedAvailability(practice, since, today);
	seedFormsAndPipelines(practice, since);
}
