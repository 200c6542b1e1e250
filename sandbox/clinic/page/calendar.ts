import { json, type Reply, type Request } from '../http/messages';
import type { Practice } from '../practice/practice';
import { latest, markup, PAGE_PATH, table, type Markup, type Section } from './markup';
import { shownTime } from './wording';

export const CALENDAR_PATH = `${PAGE_PATH}/calendar`;

type Entry = Partial<Record<'title' | 'start' | 'place', string>>;

/** Stands in for the outside calendar that the calendar copy keeps. */
export class Calendar {
	private readonly entries = new Map<string, Entry>();

	serve({ method, path, body }: Request): Reply | undefined {
		if (method !== 'PUT' && method !== 'DELETE') return undefined;
		this.entries.delete(path);
		if (method === 'PUT') this.entries.set(path, { ...(body as Entry | undefined) });
		return json(200, {});
	}

	section({ origins }: Practice): Section {
		const draw = (shown: Entry[]): Markup =>
			table(
				['Entry', 'When', 'Where'],
				shown.map(({ title, start, place }) => [title, shownTime(start ?? null), place]),
			);
		const address = markup`<p>Its address is <code>${origins.api}${CALENDAR_PATH}</code></p>`;
		return {
			title: 'Outside calendar',
			content: [address, latest([...this.entries.values()], draw)],
		};
	}
}
