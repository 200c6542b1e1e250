import { ApiError, notFound, projectDisabled } from '../errors';
import type { Practice } from '../practice/practice';
import { ALL_ROUTES, SPECIFIED_ROUTES } from '../routes';
import type { Auth, Token } from './auth';
import { bodyAsHeard, replyAsSaid } from './dialect';
import type { Idempotency } from './idempotency';
import { errorReply, JSON_TYPE, mediaType, type Reply, type Request } from './messages';
import { RateLimits } from './rateLimits';
import { router } from './route';

/** `pause` holds a request once it has been admitted, while its idempotency key is in flight. */
export type Handler = (request: Request, pause?: () => Promise<void>) => Reply | Promise<Reply>;

function jsonBodyOf({ raw, headers, body }: Request): unknown {
	if (raw.length === 0) return {};
	if (mediaType(headers) !== JSON_TYPE || body === undefined) {
		throw new ApiError(400, 'invalid_json', `The body must be valid JSON, sent as ${JSON_TYPE}`);
	}
	return body;
}

function authorize({ client, scopes }: Token, scope: string | null): void {
	if (client.state === 'disabled') throw projectDisabled();
	if (scope && !scopes.includes(scope)) {
		throw new ApiError(403, 'insufficient_scope', `The access token lacks the scope ${scope}`);
	}
}

/** Checks limits, token, scope and idempotency key, in that order, and then runs the endpoint. */
export function apiHandler(practice: Practice, auth: Auth, idempotency: Idempotency): Handler {
	const { settings } = practice;
	const limits = settings.rateLimits ? new RateLimits(practice.now) : undefined;
	const findRoute = router(settings.quirks.lacksLaterRevision ? SPECIFIED_ROUTES : ALL_ROUTES);

	return async (request, pause) => {
		const { method, path, query } = request;
		if (path.startsWith('/oauth/')) {
			limits?.admit(request, undefined);
			await pause?.();
			return auth.handle(request);
		}
		if (!path.startsWith('/v1/')) throw notFound(`No such endpoint: ${method} ${path}`);

		const token = auth.tokenOf(request);
		limits?.admit(request, token);
		if (!token) {
			const message = 'The access token is missing, invalid, expired or revoked';
			throw new ApiError(401, 'invalid_token', message);
		}
		const { route, params } = findRoute(method, path);
		authorize(token, route.scope);

		const run = async (): Promise<Reply> => {
			await pause?.();
			try {
				practice.catchUp();
				const body = bodyAsHeard(jsonBodyOf(request), settings.quirks);
				const reply = route.run({ practice, token, path, params, query, body });
				return replyAsSaid(reply, settings.quirks);
			} catch (error) {
				return errorReply(error);
			}
		};
		const needsKey = method === 'POST' || method === 'PATCH';
		return needsKey ? idempotency.once(token, request, run) : run();
	};
}
