/** Enough of MIME to read what n8n's Send Email node writes. Text is taken to be UTF-8. */

export interface Attachment {
	fileName: string;
	contentType: string;
	content: Buffer;
}

export interface Message {
	/** By lower-case name. */
	headers: Record<string, string>;
	subject: string;
	text: string;
	html: string;
	attachments: Attachment[];
}

interface Part {
	headers: Record<string, string>;
	body: string;
}

const ENCODED_WORD = /=\?[^?]+\?([BQ])\?([^?]*)\?=(?:\s+(?==\?))?/gi;

export function parseMessage(raw: Buffer): Message {
	// Latin-1 keeps one character for each byte until a part's own encoding is known.
	const whole = splitPart(raw.toString('latin1'));
	const { headers } = whole;
	const subject = headers.subject ?? '';
	const message: Message = { headers, subject, text: '', html: '', attachments: [] };

	for (const part of leavesOf(whole)) {
		const { 'content-type': type = 'text/plain', 'content-disposition': disposition } =
			part.headers;
		const contentType = type.replace(/;.*/, '');
		const content = decodeBody(part);
		if (disposition) {
			const fileName = attribute(type, 'name') ?? attribute(disposition, 'filename') ?? '';
			message.attachments.push({ fileName, contentType, content });
		} else {
			const text = content.toString().replaceAll('\r\n', '\n');
			message[contentType === 'text/html' ? 'html' : 'text'] += text;
		}
	}
	return message;
}

function splitPart(source: string): Part {
	const [head = '', ...body] = source.split('\r\n\r\n');
	const headers: Record<string, string> = {};
	for (const line of head.replace(/\r\n(?=[ \t])/g, '').split('\r\n')) {
		const [name = '', ...value] = line.split(':');
		headers[name.toLowerCase()] = decodeHeader(value.join(':').trim());
	}
	return { headers, body: body.join('\r\n\r\n') };
}

function leavesOf(part: Part): Part[] {
	const boundary = attribute(part.headers['content-type'] ?? '', 'boundary');
	if (!boundary) return [part];
	const children = `\r\n${part.body}`.split(`\r\n--${boundary}`).slice(1, -1);
	return children.flatMap((child) => leavesOf(splitPart(child.replace(/^\r\n/, ''))));
}

function attribute(header: string, name: string): string | undefined {
	const match = new RegExp(`;\\s*${name}=(?:"([^"]*)"|([^;\\s]+))`, 'i').exec(header);
	return match?.[1] ?? match?.[2];
}

function decodeHeader(value: string): string {
	const bytes = value.replace(ENCODED_WORD, (_word, encoding: string, text: string) =>
		encoding.toUpperCase() === 'B' ? atob(text) : unquote(text.replaceAll('_', ' ')),
	);
	return Buffer.from(bytes, 'latin1').toString();
}

function decodeBody({ headers, body }: Part): Buffer {
	const encoding = headers['content-transfer-encoding']?.toLowerCase();
	if (encoding === 'base64') return Buffer.from(body, 'base64');
	return Buffer.from(encoding === 'quoted-printable' ? unquote(body) : body, 'latin1');
}

function unquote(text: string): string {
	return text
		.replaceAll('=\r\n', '')
		.replace(/=([\dA-F]{2})/gi, (_escape, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}
