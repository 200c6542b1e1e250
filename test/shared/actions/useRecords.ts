import { byId, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

export const MB = 1024 * 1024;
export const NO_WAIT = { waitUntilFinished: false };
export const CONTINUE = { onError: 'continueErrorOutput' } as const;

export function fileItem(fileName, content = Buffer.from(`Contents of ${fileName}`)) {
	return {
		json: { title: fileName },
		binary: { data: { data: content.toString('base64'), mimeType: 'application/pdf', fileName } },
	};
}

export async function useRecords(options?) {
	const setup = await useClinic(options);
	const patientId = byId(setup.clinic.data.patients.all()[0].id);
	const before = setup.clinic.data.testResults.size;
	return {
		...setup,
		patientId,
		stored: () => setup.clinic.data.testResults.size - before,
		results: (operation, parameters = {}) =>
			step(`testResult.${operation}`, { patientId, title: '={{ $json.title }}', ...parameters }),
	};
}
