import type { IDataObject, INode, INodeExecutionData } from 'n8n-workflow';

import type { Clinic } from '../../../sandbox/clinic';
import type { Step } from '../workflows';

/** An empty clinic, with n8n's engine alone or a real n8n in front of it. */
export interface Rig {
	clinic: Clinic;
	run(
		step: Step,
		rows?: IDataObject[],
		settings?: Partial<INode>,
	): Promise<{ items: INodeExecutionData[]; json: IDataObject[]; error?: { message: string } }>;
	fileOf(item: INodeExecutionData): Promise<Buffer>;
}

export const CONTINUE = { onError: 'continueRegularOutput' } as const;

/** Registers a patient with no contact details but those given. */
export function register({ act }: Clinic, name: string, born: string | null, more = {}) {
	const [first_name, last_name] = name.split(' ');
	const blank = { email: null, mobile: null };
	return act.addPatient({ first_name, last_name, date_of_birth: born, ...blank, ...more }).id;
}

export const writesTo = ({ requests }: Clinic) =>
	requests.filter(({ method, path }) => method !== 'GET' && path.startsWith('/v1/'));
