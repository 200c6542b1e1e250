import type { Act } from '../act';
import { ApiError, notFound } from '../errors';
import { htmlPage, json, type Reply, type Request } from '../http/messages';
import { escapeHtml } from '../practice/html';
import { displayName } from '../practice/people';
import type { Practice } from '../practice/practice';
import { HAPPENINGS } from './happenings';

const PAGE_PATH = '/sandbox';
const TASKS_SHOWN = 20;
const POLICY =
	"default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
const STYLE = `
	:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
	body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
	form { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .5rem }
	button { font: inherit; padding: .5rem; cursor: pointer }
	table { width: 100%; border-collapse: collapse }
	th, td { padding: .4rem; border-bottom: 1px solid #8886; text-align: left; vertical-align: top }
	td { white-space: pre-line }
	[role=status] { padding: .5rem; border-left: 4px solid seagreen }`;

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** What staff would read of a sanitised field. */
const textOf = (html: string): string =>
	html
		.replace(/<br>|<\/p>|<\/li>/g, '\n')
		.replace(/<[^>]*>/g, '')
		.replace(/&(amp|lt|gt|quot|#39);/g, (entity, name: string) => ENTITIES[name] ?? entity);

function taskTable({ data }: Practice): string {
	const tasks = data.tasks.all().slice(-TASKS_SHOWN).reverse();
	if (tasks.length === 0) return '<p>None yet. Tasks that your workflows create appear here.</p>';
	const rows = tasks.map(({ content, patient_id, due_date, is_urgent }) => {
		const patient = data.patients.get(patient_id);
		const due = is_urgent ? `${due_date} (urgent)` : due_date;
		const cells = [textOf(content).trim(), patient ? displayName(patient) : '', due];
		return `<tr>${cells.map((cell) => `<td>${escapeHtml(cell)}</td>`).join('')}</tr>`;
	});
	return `<table><tr><th>Task</th><th>Patient</th><th>Due</th></tr>${rows.join('')}</table>`;
}

function render(practice: Practice, done: string | undefined): string {
	const buttons = [...HAPPENINGS].map(
		([name, { label }]) =>
			`<button formaction="${PAGE_PATH}/${name}">${escapeHtml(label)}</button>`,
	);
	return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Sandbox clinic</title>
<style>${STYLE}</style>
<h1>Sandbox clinic</h1>
<p>Everyone here is invented. Make something happen, and a trigger that is switched on will notice.</p>
<form method="post">${buttons.join('\n')}</form>
${done ? `<p role="status">Done: ${escapeHtml(done)}</p>` : ''}
<h2>Latest tasks</h2>
<p><a href="${PAGE_PATH}">Refresh</a></p>
${taskTable(practice)}
</html>`;
}

/** The page needs no token, so no other site may reach it through the user's browser. */
function checkOrigin({ method, headers: { host = '', origin, ...headers } }: Request): void {
	const isLoopback = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host);
	const isForeign =
		(origin !== undefined && origin !== `http://${host}`) ||
		!['same-origin', 'none', undefined].includes(headers['sec-fetch-site']);
	if (!isLoopback || (method !== 'GET' && isForeign)) {
		throw new ApiError(403, 'cross_origin', 'The sandbox page takes no requests from other sites');
	}
}

export const isPageRequest = ({ path }: Request): boolean => `${path}/`.startsWith(`${PAGE_PATH}/`);

export function servePage(practice: Practice, act: Act, request: Request): Reply {
	checkOrigin(request);
	practice.catchUp();
	const name = request.path.slice(PAGE_PATH.length + 1);
	if (request.method === 'GET' && name === '') {
		const page = htmlPage(200, render(practice, HAPPENINGS.get(String(request.query.done))?.label));
		return { ...page, headers: { ...page.headers, 'content-security-policy': POLICY } };
	}
	const happening = HAPPENINGS.get(name);
	if (request.method !== 'POST' || !happening) {
		throw notFound(`POST to ${PAGE_PATH}/ and one of: ${[...HAPPENINGS.keys()].join(', ')}`);
	}
	const record = happening.happen(act, practice);
	return request.headers.accept?.includes('text/html')
		? { status: 303, headers: { location: `${PAGE_PATH}?done=${name}` }, body: '' }
		: json(200, record);
}
