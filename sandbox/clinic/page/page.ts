import type { Act } from '../act';
import { ApiError, notFound } from '../errors';
import { dispositionOf } from '../http/fileHost';
import { htmlPage, json, type Reply, type Request } from '../http/messages';
import { inventedPdf } from '../practice/files';
import type { Practice } from '../practice/practice';
import { BUTTONS } from './buttons';
import { Calendar, CALENDAR_PATH } from './calendar';
import { render } from './layout';
import { PAGE_PATH } from './markup';
import { MODEL_PATH, serveModel } from './model';
import { labFileName } from './records';
import { sheetNamed } from './sheets';

const POLICY =
	"default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";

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

/** Whatever the file holds, a browser saves it and does not run it. */
const download = (filename: string, body: Buffer): Reply => ({
	status: 200,
	headers: {
		'content-type': 'application/octet-stream',
		'content-disposition': dispositionOf(filename),
		'x-content-type-options': 'nosniff',
	},
	body,
});

/** The page at /sandbox, its buttons, its downloads and its stand-ins for outside services. */
export class Page {
	/** What each press of a button did. The address that follows a press holds its position. */
	private readonly presses: string[] = [];
	private readonly calendar = new Calendar();

	constructor(
		private readonly practice: Practice,
		private readonly act: Act,
	) {}

	async serve(request: Request): Promise<Reply> {
		checkOrigin(request);
		this.practice.catchUp();
		const reply = await this.route(request);
		if (reply) return reply;
		throw notFound(`POST to ${PAGE_PATH}/ and one of: ${[...BUTTONS.keys()].join(', ')}`);
	}

	private async route(request: Request): Promise<Reply | undefined> {
		const { method, path } = request;
		if (path.startsWith(`${CALENDAR_PATH}/`)) return this.calendar.serve(request);
		if (path.startsWith(`${MODEL_PATH}/`)) return serveModel(request);
		const name = path.slice(PAGE_PATH.length + 1);
		return method === 'GET' ? this.show(name, request) : await this.press(name, request);
	}

	private show(name: string, { query }: Request): Reply | undefined {
		const { practice } = this;
		const [folder, id = '', position] = name.split('/');
		if (folder === 'attachments') {
			const file = practice.settings.caughtMail[Number(id)]?.attachments[Number(position)];
			return file && download(file.fileName, file.content);
		}
		if (folder === 'lab-files') {
			const patient = practice.data.patients.get(id);
			return patient && download(labFileName(patient), inventedPdf('Full blood count'));
		}
		if (folder === 'sheets') {
			const sheet = sheetNamed(id, practice);
			return sheet && download(id, sheet);
		}
		if (name !== '') return undefined;
		const page = htmlPage(200, render(practice, this.calendar, this.presses[Number(query.done)]));
		return { ...page, headers: { ...page.headers, 'content-security-policy': POLICY } };
	}

	private async press(name: string, { method, headers }: Request): Promise<Reply | undefined> {
		const happening = BUTTONS.get(name);
		if (method !== 'POST' || !happening) return undefined;
		const { record, whom } = await happening.happen(this.act, this.practice);
		if (!headers.accept?.includes('text/html')) return json(200, record);
		const position = this.presses.push(`${happening.label}. ${whom}.`) - 1;
		return { status: 303, headers: { location: `${PAGE_PATH}?done=${position}` }, body: '' };
	}
}
