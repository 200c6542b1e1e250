import type { INodeProperties, INodePropertyOptions, INodePropertyRouting } from 'n8n-workflow';

import { withSavedFields } from '../fields/migrations';
import type { Operation } from './operation';
import { operationOf } from './operation';

interface OperationDropdown<Name extends string> extends INodeProperties {
	options: Array<INodePropertyOptions & { value: Name; routing: INodePropertyRouting }>;
	default: NoInfer<Name>;
}

/** A resource does not know which node holds it. */
export interface Resource {
	name: string;
	dropdown: INodeProperties;
	operations: Map<string, Operation>;
}

export function resource<const Name extends string>(
	name: string,
	dropdown: OperationDropdown<Name>,
): Resource {
	const operations = dropdown.options.flatMap(({ value, routing }) => {
		const operation = operationOf(routing);
		if (!operation) return [];
		const fields = withSavedFields(name, operation.fields);
		return [[value, { ...operation, fields }] as const];
	});
	return { name, dropdown, operations: new Map(operations) };
}
