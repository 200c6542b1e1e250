import type { Failure } from '../api/failure';
import type { Problem } from '../api/problems';
import { explain } from '../api/problems';
import type { Field } from './field';
import { apiKey, childrenOf } from './field';

/** The fields that are sent side by side. Only a repeating sub-form nests its own. */
export function sentFields(fields: Field[]): Field[] {
	return fields.flatMap((field) => {
		const isGroup =
			field.type === 'collection' ||
			(field.type === 'fixedCollection' && !field.typeOptions?.multipleValues);
		if (isGroup) return sentFields(childrenOf(field));
		return field.wire?.local ? [] : [field];
	});
}

/** A label for one of the API's names that has no field. */
export function labelOfKey(key: string): string {
	return key
		.split('_')
		.map((word) =>
			/^(gdpr|gp|id|nhs|sms|url)$/.test(word)
				? word.toUpperCase()
				: word.charAt(0).toUpperCase() + word.slice(1),
		)
		.join(' ')
		.replaceAll(' Of ', ' of ');
}

function labelOf(fields: Field[], param: string): string | undefined {
	const [, key, index, inner] = /^(\w+)(?:\[(\d*)\])?(?:\.(.+))?$/.exec(param) ?? [];
	const field = sentFields(fields).find((each) => apiKey(each).replace('[]', '') === key);
	const entry = index ? `entry ${Number(index) + 1} of ` : '';
	if (!field) {
		// A batch holds its items under a key that is no field.
		const label = inner && entry && labelOf(fields, inner);
		return label ? `${label} in ${entry}the batch` : undefined;
	}
	const outer = `${entry}'${field.displayName}'`;
	return inner ? `${labelOf(childrenOf(field), inner) ?? inner} in ${outer}` : outer;
}

/** The API may also refuse an unknown field without saying which. */
function mayConcern(field: Field, { param, message }: Problem): boolean {
	if (`${param} ${message}`.includes(apiKey(field))) return true;
	return !param && /\b(attribute|field|param|propert)/i.test(message);
}

/** A refusal that calls each field what the editor calls it, and gives that field's own advice. */
export function withLabels(failure: Failure, fields: Field[]): Failure {
	const { message, description, problems } = failure;
	if (!problems?.length) return failure;
	const labeled = explain(problems, (param) => labelOf(fields, param));
	const advice = sentFields(fields).flatMap((field) => {
		if (failure.status === 404) return field.wire?.advice ?? [];
		const isConcerned = problems.some((problem) => mayConcern(field, problem));
		return (isConcerned && field.wire?.ifRefused) || [];
	});
	return failure.with({
		message: message.replace(explain(problems), () => labeled),
		description: [...new Set(advice), description].join(' '),
	});
}
