import type * as Detector from './jschardet.bundle';
import { LIMITS } from './limits';

/** n8n's own helper. */
export interface TextDecoding {
	binaryToString(bytes: Buffer, encoding?: BufferEncoding): Promise<string>;
}

/** What British clinics save. With more to choose from, a short file is often misjudged. */
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252'];
const SEPARATORS = [',', '\t', ';', '|'];
/** Enough for any titles and the headings. */
const OPENING = { characters: 50_000, lines: 50 };

export async function decode(bytes: Buffer, decoding: TextDecoding): Promise<string> {
	// Loaded here, since n8n loads every node at start-up whether or not it runs.
	const { chardet } = require('./jschardet.bundle') as typeof Detector;
	const { encoding } = chardet.detect(bytes, {
		includeEncodings: ENCODINGS,
		maxBytes: LIMITS.bytes.most,
	});
	return await decoding.binaryToString(bytes, (encoding ?? undefined) as BufferEncoding);
}

/**
 * The text, under a line that tells SheetJS its separator: the one that gives the most known
 * headings in any one line. SheetJS alone takes the commonest, which may be that of the addresses.
 */
export function withSeparator(text: string, countHeadings: (cells: string[]) => number): string {
	if (/^\s*(<|sep=.[\r\n])/.test(text)) return text;
	let best = { separator: '', count: 1 };
	for (const line of text.slice(0, OPENING.characters).split(/[\r\n]+/, OPENING.lines)) {
		for (const separator of SEPARATORS.filter((each) => line.includes(each))) {
			const count = countHeadings(line.split(separator, LIMITS.columns.most));
			if (count > best.count) best = { separator, count };
		}
	}
	return best.separator ? `sep=${best.separator}\n${text}` : text;
}
