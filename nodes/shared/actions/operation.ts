import type { IDataObject, INodeExecutionData, INodePropertyRouting } from 'n8n-workflow';

import type { Field } from '../fields/field';
import { withOutputChoice } from '../fields/output';
import type { SettingsOf, ValuesOf } from '../fields/valueTypes';
import type { Call, CalledOperation, CallOf, Outcome, Progress } from '../jobs/call';
import type { Endpoint } from '../model/endpoint';

/** What every kind of operation declares. `R` is the record that it outputs. */
export interface Declaration<F extends Field[], R> {
	/** In the editor's order. One whose API name is in the endpoint's path goes there. */
	fields: F;
	/** Rules that span fields. It throws before anything is sent, and changes nothing. */
	check?: (
		values: ValuesOf<NoInfer<F>>,
		settings: SettingsOf<NoInfer<F>>,

		/** An earlier try may have written the item, so the passing of time must not refuse it. */
		mayBeStored: boolean,
	) => void;
	simplify?: (record: R) => IDataObject;
}

/** Turns a call's outcomes into n8n's items, or throws the failure that stops the workflow. */
export type ItemsOf = (call: Call, outcomes: Outcome[]) => INodeExecutionData[];

/** An operation as shared code sees it, whatever its fields and its record. */
export interface Operation extends CalledOperation {
	check?(values: IDataObject, settings: IDataObject, mayBeStored: boolean): void;
	/** Is shown all the items before the first is run, where what one does depends on the others. */
	beforeItems?(calls: Call[]): void;
	run(call: Call): Promise<Progress[]>;
	/** Sends many items in one request, and gives one outcome for each. */
	runTogether?(calls: Call[]): Promise<Progress[]>;
	/** Takes all the items as one input, and makes its own output. */
	runAll?(calls: Call[], itemsOf: ItemsOf): Promise<INodeExecutionData[]>;
}

/** Kept out of the node's description, which n8n copies and sends to the editor. */
const operations = new WeakMap<INodePropertyRouting, Operation>();

/** An operation that runs in its own way. The other builders are made from this one. */
export function operation<const F extends Field[], R>(
	declared: Declaration<F, R> & {
		endpoint: Endpoint;
		beforeItems?: (calls: Array<CallOf<NoInfer<F>>>) => void;
		run: (call: CallOf<NoInfer<F>>) => Promise<Progress[]>;
		runTogether?: Operation['runTogether'];
		runAll?: Operation['runAll'];
	},
): INodePropertyRouting {
	const { method, path } = declared.endpoint;
	// `paginate` hands every request, paged or not, to the node's pagination function, which owns it.
	const routing = { request: { method, url: path }, send: { paginate: true } };
	// A simplified record has all its keys, however empty the record.
	const keys = Object.keys(declared.simplify?.({ id: '', patient: null } as R) ?? {});
	const fields = withOutputChoice(declared.fields, keys);
	// The reader of `fields` is what makes a call's values fit their declared types.
	operations.set(routing, { ...declared, fields } as unknown as Operation);
	return routing;
}

export function operationOf(routing: INodePropertyRouting): Operation | undefined {
	return operations.get(routing);
}
