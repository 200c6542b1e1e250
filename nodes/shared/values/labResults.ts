import { findBoolean } from './choices';
import { InvalidValue } from './invalidValue';
import { parseNumber } from './numbers';
import { parseLine, tidy } from './text';

export type Precision = '<' | '=' | '>';
export type ResultStatus = 'corrected' | 'final' | 'pending';

/** A number with what was written around it, or else the result as written. */
export interface ResultValue {
	value?: number;
	precision?: Precision;
	units?: string;
	isAbnormal?: boolean;
	text?: string;
}

/** Its bounds, or the range as written where it has none, such as "Negative". */
export interface ReferenceRange {
	lower?: number;
	upper?: number;
	units?: string;
	text?: string;
}

/** Anything longer is a comment, and holds no single number. */
const MAX_FIGURE_LENGTH = 80;

const NUMBER = String.raw`[+-]?(?:\d[\d.,]*|\.\d+)(?:[eE][+-]?\d+)?`;
const POWER = String.raw`(?:[x×*] ?| )10[\^*eE]?[\d³⁶⁹¹²]+`;
const PLAIN_UNITS =
	'%|‰|°C|[fmdµμu]?[lL]|[pnµμumk]?g|[mc]m|mmHg|kPa|[mk]?I?U|[mµμu]?mol|s|secs?|seconds|mins?|h|hours|days|weeks|bpm|[rR]atio|INR|AU';
const UNITS = String.raw`(?:${POWER}|[\p{L}%]+)(?:/[\p{L}\d.^*²³]+)+|${PLAIN_UNITS}`;
// Single letters count only as capitals: "24 h" is a length of time. "3A" is a stage.
const FLAG = String.raw`[([]?(?:HH?|LL?|(?<!\d)(?:AA?|N)|[*!↑↓]{1,3}|[Hh]igh|HIGH|[Ll]ow|LOW|[Aa]bnormal|ABNORMAL|[Nn]ormal|NORMAL)\*?[)\]]?`;
const FIGURE = new RegExp(
	`^(?<precision>[<=>])? ?(?<number>${NUMBER})(?: ?(?<flag>${FLAG})(?= |$))?(?: ?(?<units>${UNITS}))?(?: ?(?<lastFlag>${FLAG}))?$`,
	'u',
);

const BOUNDS = [
	`(?<lower>${NUMBER})(?: ?(?<firstUnits>${UNITS}))? ?(?:-|[tT]o) ?(?<upper>${NUMBER})`,
	`(?:<=?|≤|[uU]p to|[lL]ess than|[bB]elow) ?(?<upper>${NUMBER})`,
	`(?:>=?|≥|[oO]ver|(?:[mM]ore|[gG]reater) than|[aA]bove) ?(?<lower>${NUMBER})`,
];
const RANGES = BOUNDS.map(
	(bounds) => new RegExp(`^[([]? ?${bounds}(?: ?(?<units>${UNITS}))? ?[)\\]]?$`, 'u'),
);

const ABNORMAL =
	/^(hh?|ll?|aa?|[ac][hl]|hi|lo|abn?|crit|[*!↑↓+<>]{1,3}|((very|critical(ly)?) )?(high|low)|raised|abnormal|critical|(above|below|out of) (high |low )?(normal|range))\*?$/;

const STATUSES: Array<[ResultStatus, RegExp]> = [
	[
		'final',
		/^(f|final|finali[sz]ed|complete|completed|authori[sz]ed|(auth \()?verified\)?|validated|published|released)$/,
	],
	['pending', /^(p|i|pending|prelim|preliminary|provisional|interim|partial|in progress)$/],
	['corrected', /^(c|corrected|correction|amended|revised|modified)$/],
];

/** Whether a flag such as H or Normal says abnormal. Unknown for any other text. */
export function findFlag(text: string): boolean | undefined {
	const flag = text.toLowerCase().replace(/^[([]|[)\]]$/g, '');
	if (ABNORMAL.test(flag)) return true;
	return /^(nl?|normal|(in|within) (normal )?(range|limits))$/.test(flag) ? false : undefined;
}

const ABSENT =
	/^(neg(ative)?|-ve|not (detected|seen|isolated)|undetected|non-? ?reactive|absent|nil|none( seen)?|no growth)$/i;
const PRESENT =
	/^((weak(ly)? |strong(ly)? )?(pos(itive)?|reactive)|\+ve|detected|isolated|present|\+{1,4}|[1-4]\+)$/i;

/** For words that stand beside a number, such as "Positive" or "High for age". */
export function soundsAbnormal(text: string): boolean {
	return (
		PRESENT.test(text) || /^(abnormal|high|low|raised|critical)\b(?! (risk|normal))/i.test(text)
	);
}

/** Whether a finding in words goes against a range in words, as Positive does against Negative. */
export function differsFromNorm(finding: string, norm: string): boolean | undefined {
	if (finding.toLowerCase() === norm.toLowerCase()) return false;
	if (!ABSENT.test(norm)) return undefined;
	return ABSENT.test(finding) ? false : PRESENT.test(finding) || undefined;
}

/** Whether the text is a number or a range, with no more than its units and a flag. */
export function isFigure(text: string): boolean {
	if (text.length > MAX_FIGURE_LENGTH) return false;
	const figure = tidy(text);
	return FIGURE.test(figure) || RANGES.some((range) => range.test(figure));
}

/** A laboratory's flag, or a plain yes or no. */
export function parseAbnormal(value: unknown): boolean {
	const text = tidy(value);
	const isAbnormal = findFlag(text) ?? findBoolean(text.replace(/^[([]|[)\]]$/g, ''));
	if (isAbnormal !== undefined) return isAbnormal;
	throw new InvalidValue(
		'is neither yes nor no, nor a flag',
		'Write H, L, A or Yes for an abnormal result, and N or No for a normal one.',
	);
}

const COMPARATORS: Array<[RegExp, string]> = [
	[/^(<|lt|less than)$/i, '<'],
	[/^(>|gt|(greater|more) than)$/i, '>'],
	[/^(<=|≤|le)$/i, '≤'],
	[/^(>=|≥|ge)$/i, '≥'],
	// TX says that the result is text.
	[/^(=|eq|tx)$/i, ''],
];

export function findComparator(text: string): string | undefined {
	return COMPARATORS.find(([written]) => written.test(text))?.[1];
}

export function parseComparator(value: unknown): string {
	const comparator = findComparator(tidy(value));
	if (comparator !== undefined) return comparator;
	throw new InvalidValue('is not a sign of comparison', 'Write <, > or =, or leave it empty.');
}

export function findResultStatus(value: unknown): ResultStatus | undefined {
	const word = tidy(value).toLowerCase();
	return STATUSES.find(([, words]) => words.test(word))?.[0];
}

export function parseResultStatus(value: unknown): ResultStatus {
	const status = findResultStatus(value);
	if (status) return status;
	throw new InvalidValue('is not one of the choices', 'Write Final, Pending or Corrected.');
}

function asWritten(value: unknown): [written: string, figure: string] {
	const written = parseLine(value);
	// What a failed expression or formula leaves behind must never be filed as a finding.
	if (/^([<=>]*|undefined|null|NaN|\[object Object\]|#[A-Z/\d]+[!?]?)$/.test(written)) {
		throw new InvalidValue('holds no result', 'Write a number, like 5.4 or <0.5, or words.');
	}
	return [written, written.length > MAX_FIGURE_LENGTH ? '' : tidy(written)];
}

/** `statedUnits` are those given in a field of their own, which tell litres from the flag L. */
export function parseResultValue(value: unknown, statedUnits?: string): ResultValue {
	const [text, figure] = asWritten(value);
	const parts = FIGURE.exec(figure)?.groups;
	if (!parts) return { text };
	const isLitres = parts.flag === 'L' && /^(l|litres?)$/i.test(statedUnits ?? '');
	const flag = parts.lastFlag ?? (isLitres ? undefined : parts.flag);
	return {
		value: parseNumber(parts.number),
		precision: parts.precision as Precision | undefined,
		units: parts.units?.trim(),
		isAbnormal: flag ? parseAbnormal(flag) : undefined,
	};
}

export function parseReferenceRange(value: unknown): ReferenceRange {
	const [text, figure] = asWritten(value);
	const parts = RANGES.map((range) => range.exec(figure)?.groups).find(Boolean);
	const advice = 'Write it like 3.5-5.3, <30 or >60.';
	if (!parts) {
		if (FIGURE.test(figure)) throw new InvalidValue('is one number, not a range', advice);
		return { text };
	}
	const { firstUnits, units = firstUnits } = parts;
	if (firstUnits && firstUnits !== units) return { text };
	const [lower, upper] = [parts.lower, parts.upper].map((bound) =>
		bound === undefined ? undefined : parseNumber(bound),
	);
	if ((lower ?? -Infinity) <= (upper ?? Infinity)) return { lower, upper, units: units?.trim() };
	throw new InvalidValue('has its higher bound first', advice);
}
