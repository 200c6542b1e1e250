import { join } from 'node:path';

import ts from 'typescript';

const ROOT = join(__dirname, '..');

it('does not compile a misspelt setting, value, record field or operation name', () => {
	const MISSPELLINGS = [
		['nodes/PracticeScheduling/events/fields.ts', 'settings.clinicianId', 'settings.clinicanId'],
		['nodes/PracticeScheduling/booking/simplify.ts', 'booking.start_time', 'booking.start_tme'],
		['nodes/PracticeScheduling/booking/simplify.ts', "'end_time'", "'end_tme'"],
		['nodes/PracticeFiles/report.ts', 'settings.waitUntilFinished', 'settings.waitUntilFinshed'],
		['nodes/PracticeDirectory/token.ts', 'values.token', 'values.tokn'],
		['nodes/PracticeFiles/importBatch.ts', "default: 'get'", "default: 'gte'"],
	];
	const spoiled = new Map<string, string>();
	for (const [file, right, wrong] of MISSPELLINGS) {
		const path = join(ROOT, file);
		spoiled.set(path, (spoiled.get(path) ?? ts.sys.readFile(path)).replace(right, wrong));
	}
	const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
	const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
	const host = ts.createCompilerHost(options);
	host.readFile = (path) => spoiled.get(path) ?? ts.sys.readFile(path);
	const program = ts.createProgram([...spoiled.keys()], options, host);

	const complaints = [...spoiled.keys()]
		.flatMap((path) => program.getSemanticDiagnostics(program.getSourceFile(path)))
		.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));

	expect(complaints).toHaveLength(MISSPELLINGS.length);
	for (const [, , wrong] of MISSPELLINGS) {
		expect(complaints.join()).toContain(/(\w+)'?$/.exec(wrong)[1]);
	}
});
