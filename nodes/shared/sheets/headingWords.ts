const MAX_HEADING_LENGTH = 200;
const MAX_WORD_LENGTH = 16;

const HINT =
	/\((dd?\W?mm?m?\W?yy(yy)?|yyyy\W?mm\W?dd|hh\W?mm|y(es)?\/no?|m\/f|optional|required|s)\)|['’]s\b/gi;
/** Where an HL7 message has the value, as in "OBX-5 Observation Value". */
const HL7_PLACE = /^(pid|pv1|obr|obx|orc|spm|nte|sch|ai[lps])[-_. ]?\d[\d._]*/i;

/** Where the order of the words, or a sign between them, changes what they mean. */
const IDIOMS: Array<[RegExp, string]> = [
	// How OMOP's tables name a value as it was recorded.
	[/[_ ]source[_ ]value$/i, ''],
	[/^date[_ ]?scheduled$/i, 'created'],
	[/(?<=(result|value)[_ ]?)num$/i, ' numeric'],
	// A word that no layout knows, so that the times are not taken for UTC.
	[/(utc|gmt) ?[+-] ?\d/i, ' shifted '],
];

const SPELLINGS = new Map(
	Object.entries({
		'': 'a and at is has of on the was',
		address: 'addr',
		appointment: 'appt apt',
		birth: 'born',
		canceled: 'cancelled',
		cancellation: 'cancelation',
		code: 'cd',
		'date time': 'dt dttm timestamp',
		display: 'disp formatted',
		time: 'tm',
		value: 'val',
		description: 'desc',
		mobile: 'mob',
		number: 'num nr nbr',
		patient: 'pt pat',
		phone: 'tel telephone',
		reference: 'ref',
		'time zone': 'tz',
	}).flatMap(([meaning, forms]) => forms.split(' ').map((form) => [form, meaning] as const)),
);

function tokensOf(heading: string): string[] {
	return (
		IDIOMS.reduce(
			(text, [idiom, meaning]) => text.replace(idiom, meaning),
			heading.slice(0, MAX_HEADING_LENGTH).normalize('NFKD').trim(),
		)
			.replace(HINT, '')
			.replace(HL7_PLACE, '')
			.replace(/\p{M}/gu, '')
			.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
			.replaceAll('#', ' number ')
			.toLowerCase()
			.match(/\p{L}+|\d+/gu) ?? []
	);
}

/** The same for two ways of writing one heading. */
export function gist(heading: string): string {
	return tokensOf(heading)
		.join('')
		.replace(/number$/, 'no');
}

export function holds(words: string[], phrase: string[]): boolean {
	return phrase.every((word) => words.includes(word));
}

/** Reads headings into the words that a layout knows, however they are joined or shortened. */
export class Vocabulary {
	private readonly words = new Set([...SPELLINGS.keys(), 'no']);

	constructor(phrases: string[]) {
		for (const word of phrases.flatMap(tokensOf)) this.words.add(word);
		// Alone it would split too many unknown words.
		this.words.delete('a');
	}

	wordsOf(heading: string): string[] {
		const tokens = tokensOf(heading);
		// Joined first, so that "Post Code" and "D.O.B." are one word each.
		const words =
			this.split(tokens.join('')) ?? tokens.flatMap((token) => this.split(token) ?? token);
		return words.flatMap((word, at) => {
			// "No" is a number in "NHS No", and not in "No SMS".
			if (word === 'no' && at > 0 && !/^\D/.test(words[at + 1] ?? '')) return 'number';
			return SPELLINGS.get(word)?.split(' ').filter(Boolean) ?? word;
		});
	}

	/** The fewest known words that make up the letters. */
	private split(letters: string): string[] | undefined {
		const best: Array<string[] | undefined> = [[]];
		for (let end = 1; end <= letters.length; end++) {
			for (let start = Math.max(0, end - MAX_WORD_LENGTH); start < end; start++) {
				const before = best[start];
				const word = before && this.known(letters.slice(start, end));
				if (word && before.length + 1 < (best[end]?.length ?? Infinity))
					best[end] = [...before, word];
			}
		}
		return best[letters.length];
	}

	private known(word: string): string | undefined {
		if (this.words.has(word)) return word;
		const single = word.slice(0, -1);
		return word.endsWith('s') && single.length > 2 && this.words.has(single) ? single : undefined;
	}
}
