import { randomUUID } from 'node:crypto';
import type { Answer, FormResponse, Question } from '../store/rows';
import type { Overrides } from '../store/table';
import { stamp } from '../time';
import type { Practice } from './practice';

/** A choice is given by its title, and several choices as an array. */
type Given = string | number | boolean;

export type Completion = Omit<Overrides<FormResponse>, 'answers'> & {
	score?: number | null;
	/** By question title. Without it, every question gets a plausible answer. */
	answers?: Record<string, Given | Given[]>;
};

const USUAL_ANSWERS: Record<string, Given> = {
	consent_required: true,
	date_input: '2020-01-15',
	number_input: 70,
	text_input: 'Knee pain when climbing stairs',
};

function answer(question: Question, given: Given): Answer {
	const choice = question.choices.find(({ title }) => title === given);
	const text = !choice && typeof given === 'string' ? given : null;
	const isDate = question.question_type === 'date_input';
	return {
		id: randomUUID(),
		digital_form_question_id: question.id,
		digital_form_question: question,
		digital_form_question_choice_id: choice?.id ?? null,
		text_value: isDate ? null : text,
		numerical_value: choice?.numerical_value ?? (typeof given === 'number' ? given : null),
		date_value: isDate ? text : null,
		has_consented: typeof given === 'boolean' ? given : null,
		attachment_url: null,
	};
}

function answersTo(questions: Question[], given: Completion['answers']): Answer[] {
	if (!given) {
		return questions.flatMap((question) => {
			const usual = question.choices[0]?.title ?? USUAL_ANSWERS[question.question_type];
			return usual === undefined ? [] : [answer(question, usual)];
		});
	}
	return Object.entries(given).flatMap(([title, values]) => {
		const question = questions.find((candidate) => candidate.title === title);
		if (!question) {
			const titles = questions.map((known) => known.title).join(' | ');
			throw new Error(`The form has no question "${title}". It asks: ${titles}`);
		}
		return [values].flat().map((value) => answer(question, value));
	});
}

export function createFormResponse(
	{ data }: Practice,
	fields: Overrides<FormResponse> & Pick<FormResponse, 'patient_id' | 'digital_form_id'>,
): FormResponse {
	return data.formResponses.insert({
		booking_id: null,
		status: 'awaiting_completion',
		due_at: null,
		completed_at: null,
		total_score: null,
		answers: [],
		...fields,
	});
}

export function completeForm(practice: Practice, id: string, completion: Completion): FormResponse {
	const { score, answers: given, ...overrides } = completion;
	const { forms, formResponses } = practice.data;
	const answers = answersTo(forms.need(formResponses.need(id).digital_form_id).questions, given);
	const points = answers.flatMap(({ digital_form_question_choice_id: choice, numerical_value }) =>
		choice && numerical_value !== null ? [numerical_value] : [],
	);
	const sum = points.length > 0 ? points.reduce((total, point) => total + point) : null;
	const completed_at = overrides.completed_at ?? stamp(practice.now());
	return formResponses.update(id, {
		status: 'completed',
		completed_at,
		updated_at: completed_at,
		total_score: score === undefined ? sum : score,
		answers,
		...overrides,
	});
}
