import { startClinic } from '../../sandbox/clinic';
import {
	expectPatientFile,
	FILE_NAMES,
	fileNamed,
	PATIENT_FILES,
	registerPatients,
} from '../shared/sheets/expected';
import { DIARY_FILES, LAB_FILES } from '../shared/sheets/expectedRecords';
import { step, UNPACED } from '../support/steps';
import { fromRows, node, practiceNode, sharedN8n } from './support';

it('gives each of the files its result', async () => {
	const n8n = sharedN8n();
	const clinics = await Promise.all(
		FILE_NAMES.map(() => startClinic({ empty: true, rateLimits: false })),
	);
	const clinicOf = (name: string) => clinics[FILE_NAMES.indexOf(name)];
	// Each file goes to a clinic of its own, which an expression in the credential chooses.
	const credential = await n8n.createCredential({
		...UNPACED,
		baseUrl: "={{ $('manualTrigger').item.json.baseUrl }}",
		clientId: "={{ $('manualTrigger').item.json.clientId }}",
		clientSecret: "={{ $('manualTrigger').item.json.clientSecret }}",
	});
	async function importFiles(resource: string, names: string[]) {
		const rows = names.map((name) => ({
			...clinicOf(name).credentials,
			file: fileNamed(name).toString('base64'),
		}));
		const { node: type, parameters } = step(`${resource}.import`);
		const settings = { name: 'Import', typeVersion: 2, onError: 'continueRegularOutput' } as const;
		const toFile = node(
			'convertToFile',
			{ operation: 'toBinary', sourceProperty: 'file' },
			{ typeVersion: 1.1 },
		);
		const run = await n8n.run(
			fromRows(rows, toFile, practiceNode(type, credential, parameters, settings)),
		);
		const items = run.succeeded().items('Import');
		return names.map((_, index) =>
			items.filter(({ pairedItem }) => pairedItem['item'] === index).map(({ json }) => json),
		);
	}

	try {
		const names = Object.keys(PATIENT_FILES);
		const reports = await importFiles('patient', names);
		names.forEach((name, index) => expectPatientFile(name, reports[index], clinicOf(name)));

		for (const [resource, checks] of [
			['booking', DIARY_FILES],
			['testResult', LAB_FILES],
		] as const) {
			const own = Object.keys(checks);
			const ids = own.map((name) => registerPatients(clinicOf(name)));
			const reports = await importFiles(resource, own);
			own.forEach((name, index) => checks[name](reports[index], clinicOf(name), ids[index]));
		}
	} finally {
		await Promise.all(clinics.map((clinic) => clinic.close()));
	}
});
