import type { ClinicOptions } from '../../../../sandbox/clinic';
import { step } from '../../../support/steps';
import { useClinic } from '../../../support/useClinic';
import { registerPatients } from '../expected';

export const CONTINUE = { onError: 'continueRegularOutput' } as const;
export const PATIENTS = 'Forename,Surname,DOB,NHS No,Email';
export const DIARY = 'Patient,DOB,Date,Time,Clinician,Service';
export const LAB = 'Report,NHS No,DOB,Panel,Test,Result,Status,Collected';
export const ADA = 'Ada,Quill,03/04/1985';
export const ADAS_VISIT = 'Ada Quill,03/04/1985,12/07/2032,09:30,Okafor,GP follow-up';
export const adas = (report: string, test: string, result: string, status = 'F') =>
	`${report},9990000107,03/04/1985,Renal,${test},${result},${status},24/11/2026 09:30`;

export function fileItem(content: Buffer | string[]) {
	const bytes = Array.isArray(content) ? Buffer.from(content.join('\n')) : content;
	return { json: {}, binary: { data: { data: bytes.toString('base64'), mimeType: 'text/plain' } } };
}

export async function usePractice(options: ClinicOptions = {}) {
	const practice = await useClinic({ empty: true, rateLimits: false, ...options });
	const importer =
		(resource: string) =>
		(content: Buffer | string[], parameters = {}, settings = {}) =>
			practice.run(step(`${resource}.import`, parameters), {
				items: [fileItem(content)],
				settings,
			});
	return {
		...practice,
		writes: () => [...practice.sent('POST'), ...practice.sent('PATCH')],
		patients: importer('patient'),
		bookings: importer('booking'),
		results: importer('testResult'),
	};
}

export async function useRegistered(options?: ClinicOptions) {
	const practice = await usePractice(options);
	return { ...practice, ids: registerPatients(practice.clinic) };
}
