/** A well-formed id that names no record. */
export const UNKNOWN_ID = '00000000-0000-4000-8000-000000000000';

/** A fault that the transport does not retry, so the node fails there. */
export const FORBIDDEN = {
	kind: 'reply',
	status: 403,
	body: { error: { message: 'Disabled' } },
} as const;
