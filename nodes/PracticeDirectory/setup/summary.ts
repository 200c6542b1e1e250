import { ASSUMPTIONS } from './assumptions';
import type { Finding, Result } from './finding';
import { templatesLacking } from './needs';
import { REMAINS } from './writes/trial';

const URGENCY: Result[] = ['fail', 'unknown', 'pass'];
const SCOPE = `${ASSUMPTIONS.scopes.check}: `;
const MOST_NAMED = 8;

const isScope = ({ check }: Finding): boolean => check.startsWith(SCOPE);

/** Many clients lack dozens of scopes on purpose, and those must not bury another failure. */
function rank(each: Finding): number {
	return each.check === REMAINS ? -1 : 2 * URGENCY.indexOf(each.result) + Number(isScope(each));
}

function named(names: string[]): string {
	const more = names.length > MOST_NAMED ? [`and ${names.length - MOST_NAMED} more`] : [];
	return [...names.slice(0, MOST_NAMED), ...more].join('; ');
}

function summaryOf(findings: Finding[]): Finding {
	const having = (result: Result): Finding[] => findings.filter((each) => each.result === result);
	const failed = having('fail');
	const faults = failed.filter((each) => !isScope(each)).map(({ check }) => check);
	const lacking = failed.filter(isScope).map(({ check }) => check.slice(SCOPE.length));
	const unknowns = having('unknown').length;
	const sentences = [
		faults.length === 0 && (lacking.length > 0 ? 'Only scopes are missing.' : 'Nothing failed.'),
		faults.length > 0 && `Failed: ${named(faults)}. The items below say what to do.`,
		lacking.length > 0 &&
			`The client lacks these scopes, which matters only if you use what they affect: ${named(lacking)}.`,
		`Of ${findings.length} checks, ${having('pass').length} passed.`,
		unknowns > 0 &&
			`Another ${unknowns} could not be settled, which is no fault in itself. Each says why.`,
	];
	return {
		check: 'Summary',
		result: URGENCY.find((result) => having(result).length > 0) ?? 'unknown',
		advice: sentences.filter(Boolean).join(' '),
		affects: templatesLacking(lacking) ?? 'The whole setup',
	};
}

/** What a person must read comes first. */
export function withSummary(findings: Finding[]): Finding[] {
	return [summaryOf(findings), ...[...findings].sort((a, b) => rank(a) - rank(b))];
}
