import { Failure } from '../../shared/api/failure';
import type { RunContext } from '../../shared/jobs/inputItem';
import { isToolType, runIndexOf } from '../../shared/jobs/once/n8nInternals';
import type { Upstream } from './n8nInternals';
import { upstreamOf } from './n8nInternals';

const ONE_AT_A_TIME = 'To add or take off one patient, use List Member > Create or Delete.';

export function refusalOfTool(): Failure {
	return new Failure(
		'An AI tool cannot set a list: each call has one patient, and would take everyone else off',
		ONE_AT_A_TIME,
	);
}

/** Where a node stops at a failure, an `error` in its items is only data. */
function hasFailedRows({ node, runs }: Upstream): boolean {
	if (!node.continueOnFail && !node.onError?.startsWith('continue')) return false;
	return runs.some(
		({ error, data }) =>
			error ?? data?.main?.some((items) => items?.some((item) => item.error ?? item.json.error)),
	);
}

/** The name of a node at which a row failed on its way here, and so may be missing. */
export function failedUpstream(context: RunContext): string | undefined {
	return upstreamOf(context)?.find(hasFailedRows)?.node.name;
}

/** Nothing tells a node which part of its input is the last, so it cannot wait for the rest. */
export function refusalOfParts(context: RunContext): Failure | undefined {
	if (isToolType(context.getNode().type)) return refusalOfTool();
	const upstream = upstreamOf(context);
	if (!upstream) {
		return new Failure(
			'This version of n8n does not show whether the node has all of the patients, so the list was left as it is',
			`Update this package. ${ONE_AT_A_TIME}`,
		);
	}
	// After a failure nobody is taken off, so a loop that tries the failed rows again does no harm.
	if (upstream.some(hasFailedRows)) return undefined;
	if (!runIndexOf(context) && !upstream.some(({ mayRunAgain }) => mayRunAgain)) return undefined;
	return new Failure(
		'The node gets its patients in parts, from a loop or from several branches, and each part would take the others off the list',
		`Connect it to the loop's 'done' output, or join the branches with a Merge node. One run can set several lists. ${ONE_AT_A_TIME}`,
	);
}
