import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import { API } from '../model/api';
import type { Endpoint } from '../model/endpoint';
import { isRecord } from '../model/json';

// A link to a file works without signing in, and all that a tool outputs goes to the model's provider.

const WITHHELD = '(a file, whose link is withheld)';
/** A form's simplified answers give an upload as its link alone. */
const HOLDS_LINKS = ['download_url', 'attachment_url', 'answers_by_title'];
const LINK = /^https?:\/\/\S+$/;

/** The link is what these are asked for. */
const GIVE_LINKS: Endpoint[] = [API.files.get, API.files.list, API.reports.create];

function withheld(value: unknown, holdsLinks = false): unknown {
	if (typeof value === 'string') return holdsLinks && LINK.test(value) ? WITHHELD : value;
	if (Array.isArray(value)) return value.map((each) => withheld(each, holdsLinks));
	if (!isRecord(value)) return value;
	return Object.fromEntries(
		Object.entries(value).map(([key, each]) => [
			key,
			withheld(each, holdsLinks || HOLDS_LINKS.includes(key)),
		]),
	);
}

export function withoutFileLinks(
	endpoint: Endpoint,
	items: INodeExecutionData[],
): INodeExecutionData[] {
	if (GIVE_LINKS.includes(endpoint)) return items;
	return items.map((item) => ({ ...item, json: withheld(item.json) as IDataObject }));
}
