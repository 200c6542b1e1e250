import type { N8n } from '../e2e/support';
import { fromRows, node, openPractice } from '../e2e/support';
import { csvAsWorkbook } from '../e2e/support/sheets';
import { step } from '../support/steps';
import type { Result } from './measures';
import { medianMs, seconds, times } from './measures';

function patientList(count: number) {
	const rows = Array.from({ length: count }, (_, index) => {
		const born = new Date(Date.UTC(1940, 0, index % 25_000)).toISOString().slice(0, 10);
		const name = index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
		return `Siân,${name},${born},F,${name}@example.com,07700 900${100 + (index % 900)},1 Mill Lane,N1 9ZZ,No`;
	});
	return ['Forename,Surname,DOB,Sex,Email,Mobile,Address,Postcode,SMS opt-out', ...rows].join('\n');
}

/** A dry run in an empty practice: all the reading and checking, and no waiting for the API. */
export async function sheets(n8n: N8n): Promise<Result[]> {
	const { clinic, nodeOf } = await openPractice(n8n, { empty: true });
	const dryRunOf = (file: Buffer) =>
		fromRows(
			[{ file: file.toString('base64') }],
			node(
				'convertToFile',
				{ operation: 'toBinary', sourceProperty: 'file' },
				{ typeVersion: 1.1 },
			),
			nodeOf(step('patient.import', { options: { dryRun: true } })),
		);
	const formats = { CSV: (csv: string) => Buffer.from(csv), xlsx: csvAsWorkbook };
	const results: Result[] = [];
	try {
		for (const [format, save] of Object.entries(formats)) {
			const workflows = [5000, 50_000].map((count) => dryRunOf(save(patientList(count))));
			const [few, many] = await medianMs(n8n, 3, workflows);
			results.push({
				work: `Reading and checking 5,000 and 50,000 patients, ${format}`,
				builtIn: 'not run',
				ours: `${seconds(few)} and ${seconds(many)} (${times(many / few)})`,
				target: '12 ×',
				isMet: many / few <= 12,
			});
		}
		return results;
	} finally {
		await clinic.close();
	}
}
