export interface Problem {
	code: string;
	message: string;
	param: string | null;
}

function typeOf(status: number): string {
	if (status === 401) return 'authentication_error';
	if (status === 403) return 'permission_error';
	if (status === 429) return 'rate_limit_error';
	return status >= 500 ? 'api_error' : 'invalid_request_error';
}

/** A refusal, which is answered in the API's error envelope. */
export class ApiError extends Error {
	constructor(
		readonly status: number,
		readonly code: string,
		message: string,
		readonly details: { param?: string | null; errors?: Problem[]; retryAfter?: number } = {},
	) {
		super(message);
	}

	envelope(): object {
		const { status, code, message } = this;
		const { param = null, errors = null } = this.details;
		return { error: { type: typeOf(status), code, message, param, errors } };
	}
}

export const notFound = (message: string, param?: string): ApiError =>
	new ApiError(404, 'resource_missing', message, { param });

export const invalidBody = (errors: Problem[]): ApiError =>
	new ApiError(422, 'validation_failed', 'The request body failed validation', {
		param: errors[0]?.param,
		errors,
	});

export const invalidQuery = (errors: Problem[]): ApiError =>
	new ApiError(400, 'invalid_parameter', errors.map(({ message }) => message).join('; '), {
		param: errors[0]?.param,
		errors,
	});

export const problem = (param: string, complaint: string, code = 'invalid'): Problem => ({
	code,
	message: `${param || 'The body'} ${complaint}`,
	param: param || null,
});

export const badField = (param: string, complaint: string, code?: string): ApiError =>
	invalidBody([problem(param, complaint, code)]);

export const badFilter = (param: string, complaint: string): ApiError =>
	invalidQuery([problem(param, complaint)]);

export const rateLimited = (retryAfter = 60): ApiError =>
	new ApiError(429, 'too_many_requests', 'Too many requests', { retryAfter });

export const keyInFlight = (retryAfter = 1): ApiError =>
	new ApiError(409, 'idempotency_conflict', 'A request with this key is still in progress', {
		retryAfter,
	});

export const projectDisabled = (): ApiError =>
	new ApiError(403, 'project_disabled', 'This developer project is disabled');
