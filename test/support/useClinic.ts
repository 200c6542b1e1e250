import type { Clinic } from '../../sandbox/clinic';
import { startClinic } from '../../sandbox/clinic';
import { processedItems } from './n8nHost';
import { UNPACED } from './steps';
import { VirtualClock } from './virtualClock';
import type { RunOptions, Step } from './workflows';
import { runStep } from './workflows';

const open: Array<{ clinic: Clinic; clock: VirtualClock }> = [];

afterEach(async () => {
	processedItems.clear();
	for (const { clinic, clock } of open.splice(0)) {
		await clinic.close();
		clock.stop();
	}
});

/** A fresh clinic on a virtual clock, both of which end with the test. */
export async function useClinic(options: Parameters<typeof startClinic>[0] = {}) {
	const clock = open[0]?.clock ?? new VirtualClock().start();
	const clinic = await startClinic(options);
	open.push({ clinic, clock });
	clock.stalled = () => open.reduce((sum, each) => sum + each.clinic.stalled, 0);

	const credentials = { ...clinic.credentials, ...(options.rateLimits === false && UNPACED) };
	return {
		clinic,
		clock,
		credentials,
		run: (step: Step, runOptions?: RunOptions) => runStep(credentials, step, runOptions),
		/** The requests that the clinic has had, such as `sent('POST', '/v1/patients')`. */
		sent: (method: string, path: string | RegExp = /^\/v1\//) =>
			clinic.requests.filter(
				(request) =>
					request.method === method &&
					(typeof path === 'string' ? request.path === path : path.test(request.path)),
			),
	};
}
