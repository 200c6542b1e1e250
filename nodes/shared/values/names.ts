import { InvalidValue } from './invalidValue';
import { parseLine, tidy } from './text';

const TITLE = 'mr|mrs|ms|miss|mx|master|dr|doctor|prof|professor|sir|dame|rev';
const TITLES = new RegExp(`^(?:(?:${TITLE})\\b[. ]+)+`, 'i');
/** After a name, as GP systems write it: "QUILL, Ada (Mrs)". */
const LATER_TITLE = new RegExp(` ?[([]((?:${TITLE})\\.?)[)\\]]`, 'i');
/** Honours count only in their own capitals, since Obe and Md are names. */
const HONOUR =
	/^([JS]n?r|JN?R|SN?R|[js]n?r|II|III|IV|Esq|Hons|[MOCKD]BE|BEM|[KQ]C|JP|MP|MD|PhD|DPhil|[BM]Sc|MBBS|MBChB|[FM]RC[A-Z]{1,2}|RG?N)$/;

/** Letters that Unicode does not split into a plain letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = {
	æ: 'ae',
	ð: 'd',
	đ: 'd',
	ħ: 'h',
	ı: 'i',
	ł: 'l',
	ø: 'o',
	œ: 'oe',
	ß: 'ss',
	þ: 'th',
};

/** What is left of a name once its case, accents, apostrophes and spacing are set aside. */
export function nameKey(name: string): string {
	// Most names need no more, and an import takes several keys from each.
	if (/^[a-zA-Z ]*$/.test(name)) return name.toLowerCase().replaceAll(' ', '');
	return (
		name
			.normalize('NFKD')
			.toLowerCase()
			// Only accents: in other scripts a mark can be a vowel.
			.replace(/[\u0300-\u036f\p{Cf}'`‘’ʻʼ]/gu, '')
			.replace(/\p{L}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
			// Between digits these count, or "1.5 ml" would be "15 ml".
			.replace(/(?<=\d)[\s\p{Pd}]+(?=\d)/gu, '~')
			.replace(/[\s\p{Pd}·()]|(?<!\d)[.,]|[.,](?!\d)/gu, '')
	);
}

/** A name without its suffixes and honours, and with a title in brackets put first. */
export function withoutHonours(name: string): string {
	const title = LATER_TITLE.exec(name)?.[1];
	const parts = name
		.replace(LATER_TITLE, '')
		.split(',')
		.map((part) => part.trim().split(' '));
	const isHonour = (word = ''): boolean => HONOUR.test(word.replace(/[.()]/g, ''));
	if (!title && !parts.some((words) => isHonour(words.at(-1)))) return name;
	parts.forEach((words, at) => {
		while (words.length > (at === 0 ? 1 : 0) && isHonour(words.at(-1))) words.pop();
	});
	const bare = parts
		.map((words) => words.join(' '))
		.filter(Boolean)
		.join(', ');
	return title ? `${title} ${bare}` : bare;
}

/** "MR" and "Mr." are Mr. A title that is not known stays as it is. */
export function tidyTitle(title: string): string {
	const word = title.toLowerCase().replace(/\.$/, '');
	return TITLE.split('|').includes(word) ? word.charAt(0).toUpperCase() + word.slice(1) : title;
}

export function withoutTitles(name: string): string {
	return withoutHonours(name)
		.split(',')
		.map((part) => part.trim().replace(TITLES, ''))
		.join(', ');
}

/** A person's name as it is given, and without its titles, since "Dame" can be a first name. */
export function personKeys(name: string): string[] {
	const forms = [...new Set([name, withoutTitles(name)])];
	return [...new Set(forms.map(nameKey))].filter(Boolean);
}

type NameParts = Partial<
	Record<'first_name' | 'last_name' | 'display_name' | 'name', string | null>
>;

/** A person's whole name, in either order. */
export function wholeNameKeys({ first_name, last_name, display_name, name }: NameParts): string[] {
	const parts = [first_name, last_name];
	return [parts.join(' '), parts.reverse().join(' '), display_name, name].flatMap((each) =>
		each ? personKeys(each) : [],
	);
}

/** The key of each word of a person's name. */
export function nameWords(name: string): string[] {
	return withoutTitles(name)
		.split(/[\s,\p{Pd}]+/u)
		.map(nameKey)
		.filter(Boolean);
}

/** A name to look for. */
export function parseName(value: unknown): string {
	const name = tidy(parseLine(value));
	if (/[\p{L}\p{N}]/u.test(name)) return name;
	throw new InvalidValue('is not a name', 'Give the name as the practice software shows it.');
}
