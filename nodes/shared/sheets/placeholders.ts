import type { Column } from './layout';

/** What databases export for a blank. "Null" and "Na" are surnames. */
const EXPORTED_BLANK = /^(NULL|null|\(null\)|\\N|NaN|undefined|0000-00-00( 00:00:00)?)$/;
const TYPED_BLANK =
	/^(n\/[ak]|n\.a\.?|[-–—?.]+|none|nil|tbc|unknown|not (known|given|stated|specified|recorded|provided|applicable))$/i;

/** Whether a cell stands for a blank, in a column that `holds` such values. */
export function isPlaceholder(text: string, holds?: Column['holds']): boolean {
	if (EXPORTED_BLANK.test(text)) return true;
	return holds !== 'words' && (text === 'NA' || TYPED_BLANK.test(text));
}
