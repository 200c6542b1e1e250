import type { INodeProperties, INodeType, IPollFunctions } from 'n8n-workflow';

import { shownWhen } from '../../fields/field';
import { methodsFor } from '../../fields/properties';
import type { TriggerEvent } from '../event';
import { testFields } from '../fields';
import type { PollResult } from './poll';
import { runPoll } from './poll';

/** An event's label is its name in Title Case. */
const EVENT_LABEL =
	'={{$parameter["event"][0].toUpperCase() + $parameter["event"].slice(1).replace(/([A-Z])/g, " $1")}}';

export interface TriggerAssembly {
	subtitle: string;
	properties: INodeProperties[];
	methods: NonNullable<INodeType['methods']>;
	poll(context: IPollFunctions): Promise<PollResult>;
}

/** Joins events to n8n. */
export function assembleTrigger(...events: TriggerEvent[]): TriggerAssembly {
	const ofEvents = events.flatMap(({ name, fields }) => shownWhen('event', [name], ...fields));
	const properties = [...ofEvents, ...testFields];
	return {
		subtitle: EVENT_LABEL,
		properties,
		methods: methodsFor(properties),
		poll: async (context) => await runPoll(context, events),
	};
}
