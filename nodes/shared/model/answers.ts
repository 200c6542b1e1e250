import type { GenericValue, IDataObject } from 'n8n-workflow';

import type { Answer, FormResponse, Question } from './records/forms';

function valueOf(answer: Answer, question: Question): GenericValue {
	const choice = question.choices?.find(({ id }) => id === answer.digital_form_question_choice_id);
	if (choice) return choice.title;
	if (question.question_type === 'consent_required') return answer.has_consented ?? null;
	return (
		(answer.text_value || null) ??
		answer.numerical_value ??
		answer.date_value ??
		answer.attachment_url ??
		answer.has_consented ??
		null
	);
}

/**
 * A response's answers under their questions' titles, in the form's order. Multiple choice gives a
 * list, an unanswered question null, and a repeated title gets a number: "Details (2)".
 */
export function answersByTitle(response: FormResponse): IDataObject {
	const answers = response.answers ?? [];
	const asked = [
		...(response.digital_form?.questions ?? []),
		...answers.flatMap((answer) => answer.digital_form_question ?? []),
	];
	const byTitle = new Map<string, GenericValue>();
	for (const question of new Map(asked.map((each) => [each.id, each])).values()) {
		if (!question.id || question.question_type === 'information_statement') continue;
		const given = answers
			.filter((answer) => answer.digital_form_question_id === question.id)
			.map((answer) => valueOf(answer, question));
		const title = question.title || 'Untitled';
		let key = title;
		for (let count = 2; byTitle.has(key); count++) key = `${title} (${count})`;
		const isList = question.question_type === 'multiple_choice_input' || given.length > 1;
		byTitle.set(key, isList ? given : (given[0] ?? null));
	}
	return Object.fromEntries(byTitle);
}
