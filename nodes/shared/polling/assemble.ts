import type { INodeProperties, INodeType, IPollFunctions } from 'n8n-workflow';

import { shownWhen } from '../fields/field';
import { pickers } from '../fields/pickers';
import type { TriggerEvent } from './event';
import type { PollResult } from './poll';
import { poll } from './poll';

export interface TriggerAssembly {
	properties: INodeProperties[];
	methods: NonNullable<INodeType['methods']>;
	poll(context: IPollFunctions): Promise<PollResult>;
}

/** Joins events to n8n. */
export function assembleTrigger(...events: TriggerEvent[]): TriggerAssembly {
	return {
		properties: events.flatMap(({ name, fields }) => shownWhen('event', [name], ...fields)),
		methods: { listSearch: pickers },
		poll: async (context) => await poll(context, events),
	};
}
