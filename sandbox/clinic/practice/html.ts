const ALLOWED_TAGS = new Set(
	'a b blockquote br div em h1 h2 h3 i li ol p span strong u ul'.split(' '),
);
const HIDDEN_CONTENT = /<(script|style)\b[^]*?(?:<\/\1\s*>|$)|<!--[^]*?(?:-->|$)/gi;
const MARKUP = /<(\/?)([a-z][^\s/<>]*)((?:[\s/][^<>]*)?)>|&#?\w+;|[<>&]/gi;
const SAFE_LINK = /\shref="(?:https?:|mailto:)[^"]*"/i;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export const escapeHtml = (text: string): string =>
	text.replace(/[&<>"]/g, (character) => ESCAPES[character] ?? character);

/** Keeps simple formatting and drops every other tag, so unescaped text like `<none>` is lost. */
export function sanitize(html: string): string {
	return html
		.replace(HIDDEN_CONTENT, '')
		.replace(MARKUP, (match, slash: string, name: string | undefined, attributes: string) => {
			if (name === undefined) return ESCAPES[match] ?? match;
			const tag = name.toLowerCase();
			if (!ALLOWED_TAGS.has(tag)) return '';
			const link = tag === 'a' && !slash ? (SAFE_LINK.exec(attributes)?.[0] ?? '') : '';
			return `<${slash}${tag}${link}>`;
		});
}
