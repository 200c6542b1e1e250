import type { IDataObject, INodeExecutionData, IPollFunctions } from 'n8n-workflow';

import { digest } from '../api/digest';
import { Failure } from '../api/failure';
import type { Field } from '../fields/field';
import { childrenOf } from '../fields/field';
import { readFields, visibleFields } from '../fields/read';
import type { Hit, TriggerEvent, Watch } from './event';
import { DEFAULT_MAX_REQUESTS } from './fields';

/** The node's choices, read and checked. */
export interface Setup {
	event: string;
	watch: Watch;
	/** Changes with any setting that changes what counts. */
	key: string;
	maxRequests: number;
	simplify: boolean;
}

/** So that its value is read under its parameter name, which is fixed for ever. */
function asSetting(field: Field): Field {
	if (field.type === 'collection') return { ...field, options: childrenOf(field).map(asSetting) };
	return { ...field, wire: { ...field.wire, local: true } };
}

/** Neither the order of the settings nor an unused switch tells two watches apart. */
function keyOf(event: string, settings: IDataObject): string {
	const entries = Object.entries(settings)
		.filter(([, value]) => value !== false)
		.map(([name, value]) => [name, [value].flat().map((each) => JSON.stringify(each))] as const)
		.map(([name, values]) => `${name}=${values.sort().join()}`);
	return digest(event, entries.sort()).slice(0, 32);
}

export function readSetup(context: IPollFunctions, events: TriggerEvent[]): Setup {
	const chosen = context.getNodeParameter('event', '');
	const event = events.find(({ name }) => name === chosen);
	if (!event) throw new Failure('This event does not exist', 'Choose an event from the list.');

	const reading = readFields(
		visibleFields(context.getNode(), event.fields).map(asSetting),
		({ name }) => context.getNodeParameter(name, null),
	);
	const { simplify, maxRequests, ...settings } = { ...reading.values, ...reading.settings };
	return {
		event: event.name,
		watch: event.watch(settings),
		key: keyOf(event.name, settings),
		maxRequests: Number(maxRequests ?? DEFAULT_MAX_REQUESTS),
		simplify: simplify === true,
	};
}

export function toItem(
	{ event, watch, simplify }: Setup,
	hit: Hit,
	lookedUp: IDataObject[],
): INodeExecutionData {
	return {
		json: {
			...((simplify && watch.simplify?.(hit.record)) || hit.record),
			...watch.extras?.(hit, lookedUp),
			event,
			event_id: digest(event, ...hit.identity).slice(0, 32),
		},
	};
}
