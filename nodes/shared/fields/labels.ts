import type { Failure } from '../api/failure';
import { explain } from '../api/problems';
import type { Field } from './field';
import { apiKey, childrenOf } from './field';

/** The fields that are sent side by side. Only a repeating sub-form nests its own. */
function sentFields(fields: Field[]): Field[] {
	return fields.flatMap((field) => {
		const isGroup =
			field.type === 'collection' ||
			(field.type === 'fixedCollection' && !field.typeOptions?.multipleValues);
		if (isGroup) return sentFields(childrenOf(field));
		return field.wire?.local ? [] : [field];
	});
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

/** A refusal that calls each field what the editor calls it. */
export function withLabels(failure: Failure, fields: Field[]): Failure {
	const { message, problems } = failure;
	if (!problems?.length) return failure;
	const labeled = explain(problems, (param) => labelOf(fields, param));
	return failure.with({ message: message.replace(explain(problems), () => labeled) });
}
