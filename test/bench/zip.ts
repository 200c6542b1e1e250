import { SEED } from '../../sandbox/clinic';
import { openPractice, startOwnN8n, STEP } from '../e2e/support';
import { byId, step } from '../support/steps';
import type { Result } from './measures';
import { memoryGrowthMb } from './measures';

/** In a new n8n, since a used one holds spare memory that would hide the growth. */
export async function zip(): Promise<Result[]> {
	const n8n = await startOwnN8n();
	const { clinic, run } = await openPractice(n8n);
	const exporting = step('patient.export', { patientId: byId(SEED.patients.sian) });
	try {
		// Loads the nodes' code, which is not the work being measured.
		await run(exporting);
		for (let count = 0; count < 3; count++) clinic.act.addLetter({ size: 300e6 });
		let size: string;
		const growth = await memoryGrowthMb(n8n.pid, async () => {
			size = (await run(exporting)).succeeded().items(STEP)[0].binary.data.fileSize;
		});
		return [
			{
				work: 'Export a patient with three files of 300 MB',
				builtIn: 'not run',
				ours: `a zip of ${size}, peak memory grows by ${growth} MB`,
				target: 'under 150 MB',
				isMet: size === '900 MB' && growth < 150,
			},
		];
	} finally {
		await Promise.all([clinic.close(), n8n.server.kill()]);
	}
}
