import type { GenericValue, IDataObject } from 'n8n-workflow';

import { recordOf, recordsOf, stringOf } from '../shared/api/json';

function valueOf(answer: IDataObject, question: IDataObject): GenericValue {
	const choice = recordsOf(question.choices).find(
		({ id }) => id === answer.digital_form_question_choice_id,
	);
	if (choice) return choice.title;
	if (question.question_type === 'consent_required') return answer.has_consented ?? null;
	return (
		stringOf(answer.text_value) ??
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
export function answersByTitle(response: IDataObject): IDataObject {
	const answers = recordsOf(response.answers);
	const asked = [
		...recordsOf(recordOf(response.digital_form).questions),
		...answers.map((answer) => recordOf(answer.digital_form_question)),
	];
	const byTitle = new Map<string, GenericValue>();
	for (const question of new Map(asked.map((each) => [each.id, each])).values()) {
		if (!question.id || question.question_type === 'information_statement') continue;
		const given = answers
			.filter((answer) => answer.digital_form_question_id === question.id)
			.map((answer) => valueOf(answer, question));
		const title = stringOf(question.title) ?? 'Untitled';
		let key = title;
		for (let count = 2; byTitle.has(key); count++) key = `${title} (${count})`;
		const isList = question.question_type === 'multiple_choice_input' || given.length > 1;
		byTitle.set(key, isList ? given : (given[0] ?? null));
	}
	return Object.fromEntries(byTitle);
}
