import { Failure } from '../shared/api/failure';
import type { RunContext } from '../shared/jobs/inputItem';
import { isToolType } from '../shared/jobs/once/n8nInternals';

const MAX_PATIENTS_FOR_MODEL = 100;

/** For a list that has no Limit. All that a tool outputs is sent to the model's provider. */
export function checkFewEnoughForTool(context: RunContext, patients: number): void {
	if (patients <= MAX_PATIENTS_FOR_MODEL || !isToolType(context.getNode().type)) return;
	throw new Failure(
		`The result has ${patients.toLocaleString('en')} patients, and an AI tool gives a model at most ${MAX_PATIENTS_FOR_MODEL}`,
		'For the whole list, use the operation in an ordinary node.',
	);
}
