import type { AssignmentCollectionValue } from 'n8n-workflow';

import type { Clinic } from './clinic';
import { startClinic } from './clinic';
import type { ClinicOptions } from './clinic/options';
import { CALENDAR_PATH } from './clinic/page/calendar';
import { MODEL_PATH } from './clinic/page/model';
import { exampleWorkflow } from './example';
import type { Editor, Saved, Workflow } from './n8n/editor';
import { CREDENTIAL_TYPE, OWNER } from './n8n/editor';
import { ensureCredential, ensureWorkflow, readTemplates, withCredentials } from './n8n/furnish';
import { addRecentTakings } from './takings';

/** For the templates' upload forms and webhooks. */
export const LOGIN = { user: OWNER.email, password: OWNER.password };

export async function startDemoClinic(n8nUrl: string, options: ClinicOptions): Promise<Clinic> {
	const clinic = await startClinic({
		...options,
		webhooks: { url: `${n8nUrl}/webhook`, ...LOGIN },
	});
	addRecentTakings(clinic);
	return clinic;
}

/** The diary is copied only once, so a calendar copy published with no address would miss it. */
function enterCalendarAddress({ nodes }: Workflow, address: string): void {
	for (const { parameters } of nodes) {
		const settings = parameters.assignments as AssignmentCollectionValue | undefined;
		const setting = settings?.assignments.find(({ name }) => name === 'calendar_url');
		if (setting) setting.value = address;
	}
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
		enterCalendarAddress(template, clinic.url + CALENDAR_PATH);
		templates.push(await ensureWorkflow(editor, withCredentials(template, credentials)));
	}
	const example = await ensureWorkflow(editor, withCredentials(exampleWorkflow, credentials));
	return { example, templates };
}
