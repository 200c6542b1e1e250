import type { TypeOf } from '../shape';
import { arrayOf, flag, number, object, resource, text } from '../shape';
import { NAMES, OWNERS } from './common';

const question = object({
	id: text,
	title: text,
	question_type: text,
	choices: arrayOf(object({ id: text, title: text })),
});

const answer = object({
	digital_form_question_id: text,
	digital_form_question: question,
	digital_form_question_choice_id: text,
	text_value: text,
	numerical_value: number,
	date_value: text,
	has_consented: flag,
	attachment_url: text,
});

export const form = resource({ ...NAMES, questions: arrayOf(question) });

export const formResponse = resource({
	...OWNERS,
	patient_id: text,
	booking_id: text,
	status: text,
	digital_form: form,
	due_at: text,
	completed_at: text,
	total_score: number,
	answers: arrayOf(answer),
});

export type Question = TypeOf<typeof question>;
export type Answer = TypeOf<typeof answer>;
export type FormResponse = TypeOf<typeof formResponse>;
