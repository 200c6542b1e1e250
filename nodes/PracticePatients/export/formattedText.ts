const ATTRIBUTES = /(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/.source;
const NAMES =
	'a|b|blockquote|br|div|em|h[1-6]|i|li|ol|p|span|strong|sub|sup|table|tbody|t[dhr]|thead|u|ul';
const TAG = new RegExp(`<(/?(?:${NAMES}))${ATTRIBUTES}/?>`, 'gi');
const ENDS_LINE = /^(br|\/(blockquote|div|h\d|li|p|tr))$/;
const MARKS: Partial<Record<string, string>> = { li: '• ', sup: '^', '/td': ' | ', '/th': ' | ' };
/** Those of markup, of doses and results, and of an editor's punctuation. Any other is shown as written. */
const ENTITIES: Partial<Record<string, string>> = {
	...{ amp: '&', apos: "'", gt: '>', lt: '<', nbsp: ' ', quot: '"' },
	...{ micro: 'µ', mu: 'μ', alpha: 'α', beta: 'β', gamma: 'γ', deg: '°', sup2: '²', sup3: '³' },
	...{
		le: '≤',
		ge: '≥',
		plusmn: '±',
		minus: '−',
		times: '×',
		frac14: '¼',
		frac12: '½',
		frac34: '¾',
	},
	...{ lsquo: '‘', rsquo: '’', ldquo: '“', rdquo: '”', ndash: '–', mdash: '—', hellip: '…' },
	...{ bull: '•', middot: '·', pound: '£', euro: '€' },
};
const LAST_CODE_POINT = 0x10ffff;

function decoded(entity: string, name: string): string {
	if (!name.startsWith('#')) return ENTITIES[name] ?? entity;
	const code = Number(name.replace('#', '0'));
	return code > 0 && code <= LAST_CODE_POINT ? String.fromCodePoint(code) : entity;
}

/**
 * A field that may hold HTML or plain text, as plain text. Only well-formed tags of formatting go, so
 * that "K <normal range>" loses no word.
 */
export function withoutFormatting(text: string): string {
	return text
		.replace(TAG, (_, tag: string) =>
			ENDS_LINE.test(tag.toLowerCase()) ? '\n' : (MARKS[tag.toLowerCase()] ?? ''),
		)
		.replace(/&(#\d{1,7}|#x[\da-f]{1,6}|[a-z\d]{2,6});/gi, decoded)
		.trim();
}
