import type { IDataObject } from 'n8n-workflow';

import type { Finding } from '../../../nodes/PracticeDirectory/setup/finding';
import type { ClinicOptions } from '../../../sandbox/clinic';
import { byId, step, UNPACED } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';

export const TESS = {
	first_name: 'Tess',
	last_name: 'Test',
	date_of_birth: '1980-02-03',
	email: 'tess@example.com',
};

function sorted([summary, ...findings]: Finding[]) {
	const named = (result: string) =>
		findings.filter((each) => each.result === result).map(({ check }) => check);
	return {
		summary,
		findings,
		failed: named('fail').sort(),
		unknown: named('unknown'),
		passed: named('pass'),
		of: (name: string) => findings.find(({ check }) => check === name),
	};
}

/** A clinic with a test patient, and the check with and without them. */
export async function usePractice(options: ClinicOptions = {}) {
	const setup = await useClinic({ rateLimits: false, importMs: 0, scanMs: 0, ...options });
	const tess = setup.clinic.act.addPatient({ ...TESS, city: 'Leeds' });
	const withTess = { testPatientId: byId(tess.id) };
	async function check(parameters: IDataObject = {}, scopes?: string[]) {
		const credentials = scopes
			? { ...setup.clinic.addClient({ scopes }), ...UNPACED }
			: setup.credentials;
		const { error, json } = await runStep(credentials, step('setup.check', parameters));
		expect(error?.message).toBeUndefined();
		return sorted(json as Finding[]);
	}
	const writes = () => ['POST', 'PATCH', 'DELETE'].flatMap((method) => setup.sent(method));
	return { ...setup, tess, withTess, check, writes };
}

export type Practice = Awaited<ReturnType<typeof usePractice>>;
