import { HOUR, stamp } from '../../../sandbox/clinic/time';
import type { TemplateRig } from './templates';
import { SETTINGS } from './templates';

export const inHours = (hours: number) => stamp(Date.now() + hours * HOUR);

/** The seeded visits would fall due at some times of day, and not at others. */
export function clearDiary({ clinic }: TemplateRig) {
	for (const { id } of clinic.data.bookings.all()) clinic.act.remove('bookings', id);
}

/** Has the API refuse the next requests to a path, with words that a message should pass on. */
export function refuse({ clinic }: TemplateRig, path: string | RegExp, times = 1) {
	const error = { type: 'invalid_request_error', code: 'refused', message: 'Not today' };
	clinic.faults.add({ kind: 'reply', path, times, status: 400, body: { error } });
}

export const mailToStaff = ({ mail }: TemplateRig) =>
	mail.messages.filter(({ to }) => to.includes(SETTINGS.staff_email));

/** Presses "Execute workflow", which must write nothing and email nobody real. Gives what it did. */
export async function pressExecute({ n8n, workflow, clinic, mail }: TemplateRig) {
	const [requests, messages] = [clinic.requests.length, mail.messages.length];
	const run = (await n8n.run(workflow)).succeeded();

	const sent = clinic.requests.slice(requests).filter(({ path }) => path.startsWith('/v1/'));
	const emails = mail.messages.slice(messages);
	expect(sent.filter(({ method }) => method !== 'GET')).toEqual([]);
	expect(emails.flatMap(({ to }) => to).filter((to) => !to.endsWith('.invalid'))).toEqual([]);
	const items = Object.keys(run.data.resultData.runData).flatMap((name) => run.json(name));
	const rehearsed = items.filter(({ dry_run }) => dry_run).map(({ summary }) => summary);
	return [...emails.map(({ text }) => text), ...rehearsed].join('\n');
}

/** n8n's form hands over an upload's files as each is saved, which is in no fixed order. */
export const byTitle = (a: { title: string }, b: { title: string }) =>
	a.title.localeCompare(b.title);
