import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import { askN8n, Failure } from '../../api/failure';
import { resolveNames } from '../../fields/byName';
import type { Field } from '../../fields/field';
import { childrenOf } from '../../fields/field';
import { readFields, visibleFields } from '../../fields/readFields';
import { digest } from '../../values/digest';
import type { AfterLongPause, Choices, NamedIds, Setup, TriggerEvent } from '../event';
import { DEFAULT_MAX_REQUESTS } from '../fields';
import { shortHash } from '../hashes';
import { pollGapMs } from './schedule';

/** Stands for a record that is given By Name, until it has been looked up. */
const UNRESOLVED_ID = '00000000-0000-4000-8000-000000000000';

/** These act on an event that has been found, and change nothing that is read or saved. */
const LOOK_UPS = ['includePatient', 'leaveOutDeceased'];

/** So that its value is read under its parameter name, which is fixed for ever. */
function asSetting(field: Field): Field {
	if (field.type === 'collection') return { ...field, options: childrenOf(field).map(asSetting) };
	return { ...field, wire: { ...field.wire, local: true } };
}

/** Neither the order of the settings nor an unused switch tells two triggers apart. */
function keyOf(event: string, settings: IDataObject): string {
	const entries = Object.entries(settings)
		.filter(([name, value]) => value !== false && !LOOK_UPS.includes(name))
		.map(([name, value]) => [name, [value].flat().map((each) => JSON.stringify(each))] as const)
		.map(([name, values]) => `${name}=${values.sort().join()}`);
	return digest(event, entries.sort()).slice(0, 32);
}

export function readChoices(context: IPollFunctions, events: TriggerEvent[]): Choices {
	const chosen = askN8n(() => context.getNodeParameter('event', ''));
	const event = events.find(({ name }) => name === chosen);
	if (!event) throw new Failure('This event does not exist', 'Choose an event from the list.');

	const reading = readFields(
		visibleFields(context.getNode(), event.fields).map(asSetting),
		({ name }) => askN8n(() => context.getNodeParameter(name, null)),
	);
	const given = { ...reading.values, ...reading.settings };
	const { simplify, maxRequests, startFrom, afterLongPause = 'ask', ...settings } = given;
	const names = reading.names.map(({ parameter, name }) => [parameter, { name }] as const);
	const key = keyOf(event.name, { ...settings, ...Object.fromEntries(names) });
	const timing = Object.fromEntries((event.timing ?? []).map((name) => [name, settings[name]]));
	const setUp = (named: NamedIds): Setup => {
		const subscription = event.subscribe({ ...settings, ...named });
		const most = maxRequests ?? subscription.source.maxRequests ?? DEFAULT_MAX_REQUESTS;
		return {
			event: event.name,
			key,
			settings: { ...settings, ...named },
			subscription,
			asBefore: (former) => event.subscribe({ ...former, ...timing }),
			maxRequests: Number(most),
			simplify: simplify === true,
		};
	};
	// An event refuses settings that do not go together, and that should take no request.
	setUp(Object.fromEntries(names.map(([parameter]) => [parameter, UNRESOLVED_ID])));
	return {
		workflow: shortHash(context.getWorkflow().id),
		event: event.name,
		key,
		startFrom: startFrom as number | undefined,
		afterLongPause: afterLongPause as AfterLongPause,
		pollGapMs: pollGapMs(context),
		async lookUpNames(api) {
			await resolveNames(api, reading);
			return Object.fromEntries(
				names.map(([parameter]) => [parameter, reading.settings[parameter] as string]),
			);
		},
		setUp,
	};
}
