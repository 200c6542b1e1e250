import { escapeHtml } from '../practice/html';

export const PAGE_PATH = '/sandbox';

/** HTML that the page wrote itself. Any other value is text, and is escaped. */
export class Markup {
	constructor(readonly source: string) {}
}

export type Content = Markup | string | number | null | undefined | Content[];

function sourceOf(content: Content): string {
	if (Array.isArray(content)) return content.map(sourceOf).join('');
	return content instanceof Markup ? content.source : escapeHtml(String(content ?? ''));
}

export const markup = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
	new Markup(String.raw({ raw: parts }, ...values.map(sourceOf)));

export function table(headings: string[], rows: Content[][]): Markup {
	if (rows.length === 0) return markup`<p>None yet.</p>`;
	const head = headings.map((heading) => markup`<th>${heading}</th>`);
	const body = rows.map(
		(cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`,
	);
	return markup`<div class="table"><table><tr>${head}</tr>${body}</table></div>`;
}

export interface Section {
	title: string;
	content: Content;
}

const SHOWN = 25;

/** Draws the last of `items`, last first, and says how many it left out. */
export function latest<T>(items: readonly T[], draw: (shown: T[]) => Content): Content {
	const note = markup`<p>These are the latest ${SHOWN} of ${items.length}.</p>`;
	return [draw(items.slice(-SHOWN).reverse()), items.length > SHOWN ? note : null];
}
