/** One thing that the API found wrong. */
export interface Problem {
	/** The API's name for the field, such as `assignees[0].staff_member_id`. */
	param?: string;
	message: string;
}

/** What the editor calls one of the API's fields, where it has such a field. */
export type LabelOf = (param: string) => string | undefined;

const LIST = new Intl.ListFormat('en-GB');
const API_NAME = /\b[a-z]+(?:_[a-z\d]+)+\b/g;

/** The API may start its message with the field, leave the field out, or write a whole sentence. */
function clause({ param, message }: Problem, labelOf: LabelOf): string {
	const labeled = (text: string): string => text.replace(API_NAME, (name) => labelOf(name) ?? name);
	if (!param) return labeled(message);

	const label = labelOf(param) ?? param;
	const plain = (text: string): string => `${text.toLowerCase().replaceAll('_', ' ')} `;
	if (plain(message).startsWith(plain(param))) return label + labeled(message.slice(param.length));
	const said = labeled(message);
	if (said.includes(label)) return said;
	return /^[a-z]/.test(message) ? `${label} ${said}` : `${said} (${label})`.trim();
}

/** Every problem, in one sentence with no full stop. */
export function explain(problems: Problem[], labelOf: LabelOf = () => undefined): string {
	return LIST.format(new Set(problems.map((problem) => clause(problem, labelOf))));
}
