import type { IDataObject, INode, INodeParameters } from 'n8n-workflow';

import type { ClinicOptions } from '../../../sandbox/clinic';
import { startClinic } from '../../../sandbox/clinic';
import { UNPACED } from '../../support/steps';
import type { Step } from '../../support/workflows';
import type { N8n } from './n8n';
import { fromRows, practiceNode } from './workflows';

export const STEP = 'Step';

/** A clinic, and a credential for it in this n8n. The limits are lifted unless `options` keeps them. */
export async function openPractice(n8n: N8n, options: ClinicOptions = {}) {
	const clinic = await startClinic({ rateLimits: false, ...options });
	const credential = await n8n.createCredential({
		...clinic.credentials,
		...(!options.rateLimits && UNPACED),
	});
	const nodeOf = ({ node, parameters, version }: Step, settings: Partial<INode> = {}) =>
		practiceNode(node, credential, parameters as INodeParameters, {
			name: STEP,
			...(version && { typeVersion: version }),
			...settings,
		});
	return {
		clinic,
		credential,
		nodeOf,
		/** Runs "rows → the step". The step's node is named `STEP`. */
		run: (step: Step, rows: IDataObject[] = [{}], settings?: Partial<INode>) =>
			n8n.run(fromRows(rows, nodeOf(step, settings))),
	};
}

export type Practice = Awaited<ReturnType<typeof openPractice>>;

/** Returns an `openPractice` whose clinics are closed when the file ends. */
export function usePractices(n8n: N8n) {
	const open: Practice[] = [];
	afterAll(() => Promise.all(open.map(({ clinic }) => clinic.close())));
	return async (options?: ClinicOptions) => {
		const practice = await openPractice(n8n, options);
		open.push(practice);
		return practice;
	};
}
