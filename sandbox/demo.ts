import { calendarSetting, ensureCalendarCopy } from './calendarCopy';
import type { Clinic } from './clinic';
import { startClinic } from './clinic';
import type { ClinicOptions } from './clinic/options';
import { MODEL_PATH } from './clinic/page/model';
import { exampleWorkflow } from './example';
import { addLapsedPatient } from './lapsedPatient';
import type { Editor, Saved } from './n8n/editor';
import { CREDENTIAL_TYPE, OWNER } from './n8n/editor';
import { ensureCredential, ensureWorkflow, readTemplates, withCredentials } from './n8n/furnish';
import { addRecentWork } from './recentWork';

/** For the templates' upload forms and webhooks. */
export const LOGIN = { user: OWNER.email, password: OWNER.password };

export async function startDemoClinic(n8nUrl: string, options: ClinicOptions): Promise<Clinic> {
	const clinic = await startClinic({
		...options,
		webhooks: { url: `${n8nUrl}/webhook`, ...LOGIN },
	});
	addRecentWork(clinic);
	addLapsedPatient(clinic);
	return clinic;
}

/** Gives n8n the demo's credentials and workflows. */
export async function furnishDemo(
	editor: Editor,
	clinic: Clinic,
	smtp: object,
): Promise<{ example: Saved; templates: Saved[] }> {
	const model = { apiKey: 'sandbox', url: clinic.url + MODEL_PATH };
	const credentials = {
		clinic: await ensureCredential(editor, 'Sandbox clinic', CREDENTIAL_TYPE, clinic.credentials),
		smtp: await ensureCredential(editor, 'Sandbox mail', 'smtp', smtp),
		httpBasicAuth: await ensureCredential(editor, 'Sandbox form login', 'httpBasicAuth', LOGIN),
		openAiApi: await ensureCredential(editor, 'Sandbox model', 'openAiApi', model),
	};
	const templates: Saved[] = [];
	for (const template of await readTemplates()) {
		const workflow = withCredentials(template, credentials);
		templates.push(
			calendarSetting(workflow)
				? await ensureCalendarCopy(editor, workflow, clinic.url)
				: await ensureWorkflow(editor, workflow),
		);
	}
	const example = await ensureWorkflow(editor, withCredentials(exampleWorkflow, credentials));
	return { example, templates };
}
