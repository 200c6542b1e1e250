import type { RunContext } from '../jobs/inputItem';
import { isToolType } from '../jobs/once/n8nInternals';

/** A tool always does, since older agents stop at one that throws, or give the model an empty answer. */
export function outputsFailures(context: RunContext): boolean {
	return context.continueOnFail() || isToolType(context.getNode().type);
}
