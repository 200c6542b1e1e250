import { Failure, settle } from '../../shared/api/failure';
import type { Check } from './assumptions';

// A finding is pasted into bug reports, so its text comes from this package alone. It may name a
// field that the model declares, and never quotes a value or a message of the API.

export type Result = 'pass' | 'fail' | 'unknown';

export interface Verdict {
	result: Result;
	/** What was seen, in whole sentences. */
	found: string;
}

/** In the order of the editor's table, which has room for three columns. */
export type Finding = { check: string; result: Result; advice: string; affects: string };

/** Which of many lists or scopes a check is about. */
export interface Subject {
	name: string;
	affects: string;
}

export const pass = (found: string): Verdict => ({ result: 'pass', found });
export const fail = (found: string): Verdict => ({ result: 'fail', found });
export const unknown = (found: string): Verdict => ({ result: 'unknown', found });

export const TOO_FEW = unknown(
	'Too few such records were found to tell. Run the check again when the practice has more.',
);

/** The records with which a list is asked for could not be read. Its words are the package's own. */
export class NoSource extends Failure {}

const LIST = new Intl.ListFormat('en-GB');

export const listOf = (texts: Iterable<string>): string => LIST.format(texts);

/** The API understood the request, and objects to what it holds. */
export function isRefusal(outcome: unknown): boolean {
	return outcome instanceof Failure && (outcome.status === 400 || outcome.status === 422);
}

export function whyUnanswered({ kind, status }: Failure): string {
	if (kind === 'canceled') return 'The time for reading ran out, as the API was slow or busy.';
	if (kind === 'malformed') return 'The reply did not come from this API, or was not in its form.';
	return status ? `The API answered with HTTP ${status}.` : 'The API gave no answer.';
}

export function unanswered(failure: Failure): Verdict {
	if (failure.kind === 'bug') throw failure;
	if (failure instanceof NoSource)
		return unknown(`${failure.message}. See the items named 'Scope' and 'Fields read' for them.`);
	if (failure.status === 403)
		return unknown("The client lacks a scope for this check. See the items named 'Scope'.");
	return unknown(`${whyUnanswered(failure)} Run the check again later.`);
}

export function finding(check: Check, { result, found }: Verdict, subject?: Subject): Finding {
	const advice = result === 'fail' ? [found, check.ifWrong, check.advice] : [found];
	return {
		check: subject ? `${check.check}: ${subject.name}` : check.check,
		result,
		advice: advice.join(' ').replaceAll('`', '"'),
		affects: subject?.affects ?? check.affects ?? '',
	};
}

/** A request that fails leaves its check unknown, and stops no other. */
export async function checked(
	check: Check,
	judge: () => Verdict | Promise<Verdict>,
	subject?: Subject,
): Promise<Finding> {
	const verdict = await settle(judge);
	return finding(check, verdict instanceof Failure ? unanswered(verdict) : verdict, subject);
}
