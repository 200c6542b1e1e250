import type { Quirks } from '../options';
import type { Reply } from './messages';

// The quirks that change what a request or a reply says, whatever its endpoint.

const isRecord = (value: unknown): value is Record<string, unknown> =>
	typeof value === 'object' && value !== null && !Array.isArray(value);

export function bodyAsHeard(body: unknown, { droppedFields, ignoresNull }: Quirks): unknown {
	if (!isRecord(body)) return body;
	const heard = Object.entries(body).filter(
		([field, value]) => !droppedFields.includes(field) && !(ignoresNull && value === null),
	);
	return Object.fromEntries(heard);
}

export function replyAsSaid(reply: Reply, { renamedFields, fieldsAsText }: Quirks): Reply {
	const isPlain = fieldsAsText.length + Object.keys(renamedFields).length === 0;
	if (isPlain || typeof reply.body !== 'string' || reply.body === '') return reply;
	const said = (_: string, record: unknown): unknown => {
		if (!isRecord(record)) return record;
		const fields = Object.entries(record).map(([field, value]) => {
			const name = `${String(record.object)}.${field}`;
			const isText = value !== null && fieldsAsText.includes(name);
			return [renamedFields[name] ?? field, isText ? JSON.stringify(value) : value];
		});
		return Object.fromEntries(fields);
	};
	return { ...reply, body: JSON.stringify(JSON.parse(reply.body, said)) };
}
