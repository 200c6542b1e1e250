import type { AssignmentCollectionValue, AssignmentValue } from 'n8n-workflow';

import { CALENDAR_PATH } from './clinic/page/calendar';
import type { Editor, Saved, SavedWorkflow, Workflow } from './n8n/editor';
import { findByName } from './n8n/furnish';
import { until } from './until';

export function calendarSetting({ nodes }: Workflow): AssignmentValue | undefined {
	return nodes
		.flatMap(
			({ parameters }) =>
				(parameters.assignments as AssignmentCollectionValue | undefined)?.assignments ?? [],
		)
		.find(({ name }) => name === 'calendar_url');
}

/**
 * The demo's calendar is empty at each start, and may be at another port, while a saved workflow
 * remembers having filled it. So that is replaced by a duplicate, which has the user's edits and no
 * memory. One that the user has pointed at a calendar of their own is left alone.
 */
export async function ensureCalendarCopy(
	editor: Editor,
	template: Workflow,
	clinicUrl: string,
): Promise<Saved> {
	const found = await findByName(editor, '/workflows', template.name);
	const earlier =
		found &&
		(await editor.rest<SavedWorkflow & { active: boolean; isArchived: boolean }>(
			'GET',
			`/workflows/${found.id}`,
		));
	const { name, nodes, connections, settings, pinData } = earlier ?? template;
	const workflow = { name, nodes, connections, settings, pinData };
	const address = calendarSetting(workflow);
	const isUsers = earlier?.isArchived || !String(address?.value).endsWith(CALENDAR_PATH);
	if (earlier && isUsers) return earlier;

	if (address) address.value = clinicUrl + CALENDAR_PATH;
	const copy = await editor.createWorkflow(workflow);
	if (!earlier) return copy;
	await editor.rest('POST', `/workflows/${earlier.id}/archive`, {});
	// n8n 2 unpublishes after it has answered, and refuses to delete until that is done.
	await until(
		'the earlier calendar copy to be deleted',
		() => editor.send('DELETE', `/workflows/${earlier.id}`).catch(() => false),
		30_000,
	);
	if (earlier.active) {
		await editor.rest('POST', `/workflows/${copy.id}/activate`, { versionId: copy.versionId });
	}
	return copy;
}
