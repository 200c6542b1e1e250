import { randomBytes, randomUUID } from 'node:crypto';
import { ApiError, invalidQuery, notFound, projectDisabled } from '../errors';
import { FORM_TYPE, json, mediaType, type Query, type Reply, type Request } from './messages';
import { object, parse, string, text } from './rules';

/** Each client is a developer project of its own. */
export interface Client {
	id: string;
	secret: string;
	projectId: string;
	scopes: string[];
	state: 'active' | 'revoked' | 'disabled';
}

export interface Token {
	id: string;
	client: Client;
	scopes: string[];
	createdAt: number;
	expiresAt: number;
}

const secret = (prefix: string): string => `${prefix}_${randomBytes(18).toString('hex')}`;

const TOKEN_REQUEST = object(
	{ grant_type: text },
	{ client_id: string, client_secret: string, scope: string, refresh_token: text },
);
const REVOCATION = object(
	{ token: text },
	{ client_id: string, client_secret: string, token_type_hint: text },
);

/** Clients, their tokens, and the two /oauth endpoints. */
export class Auth {
	readonly issuedTokens: string[] = [];
	private readonly clients = new Map<string, Client>();
	private readonly accessTokens = new Map<string, Token>();
	private readonly refreshTokens = new Map<string, Token>();

	constructor(
		private readonly now: () => number,
		private readonly lifetimeS: number,
	) {}

	addClient(scopes: string[], given = { id: secret('client'), secret: secret('secret') }): Client {
		const client: Client = { ...given, projectId: randomUUID(), scopes, state: 'active' };
		this.clients.set(client.id, client);
		return client;
	}

	setState(clientId: string, state: Client['state']): void {
		const client = this.clients.get(clientId);
		if (!client) throw new Error(`No such client: ${clientId}`);
		client.state = state;
	}

	expireAll(): void {
		this.accessTokens.clear();
	}

	expire(request: Request): void {
		const token = this.tokenOf(request);
		if (token) token.expiresAt = -Infinity;
	}

	/** The request's bearer token, if it is still good. */
	tokenOf({ headers }: Request): Token | undefined {
		const token = this.accessTokens.get(
			/^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1] ?? '',
		);
		const isGood = token && token.expiresAt > this.now() && token.client.state !== 'revoked';
		return isGood ? token : undefined;
	}

	handle({ method, path, headers, body }: Request): Reply {
		if (method !== 'POST' || !['/oauth/token', '/oauth/revoke'].includes(path)) {
			throw notFound(`No such endpoint: ${method} ${path}`);
		}
		if (mediaType(headers) !== FORM_TYPE) {
			throw new ApiError(400, 'invalid_request', `The body must be ${FORM_TYPE}`);
		}
		const form = body as Query;
		const client = this.clients.get(String(form.client_id));
		if (!client || client.secret !== form.client_secret || client.state === 'revoked') {
			throw new ApiError(401, 'invalid_client', 'The client id or secret is wrong');
		}
		return path === '/oauth/token' ? this.grant(client, form) : this.revoke(client, form);
	}

	private grant(client: Client, form: Query): Reply {
		if (client.state === 'disabled') throw projectDisabled();
		const { grant_type, scope = '', refresh_token = '' } = parse(TOKEN_REQUEST, form, invalidQuery);
		if (grant_type === 'refresh_token') {
			const previous = this.refreshTokens.get(refresh_token);
			if (previous?.client !== client) {
				throw new ApiError(400, 'invalid_grant', 'The refresh token is not valid');
			}
			this.refreshTokens.delete(refresh_token);
			return this.issue(client, previous.scopes);
		}
		if (grant_type !== 'client_credentials') {
			throw new ApiError(400, 'unsupported_grant_type', `Unsupported grant type: ${grant_type}`);
		}
		const asked = scope.split(' ').filter(Boolean);
		const unknown = asked.find((name) => !client.scopes.includes(name));
		if (unknown) {
			const message = `This project has no scope ${unknown}`;
			throw new ApiError(400, 'invalid_scope', message, { param: 'scope' });
		}
		return this.issue(client, asked.length > 0 ? asked : client.scopes);
	}

	private issue(client: Client, scopes: string[]): Reply {
		const createdAt = this.now();
		const expiresAt = createdAt + this.lifetimeS * 1000;
		const token = { id: randomUUID(), client, scopes, createdAt, expiresAt };
		const [access_token, refresh_token] = [secret('access'), secret('refresh')];
		this.accessTokens.set(access_token, token);
		this.refreshTokens.set(refresh_token, token);
		this.issuedTokens.push(access_token);
		return json(200, {
			access_token,
			token_type: 'Bearer',
			expires_in: this.lifetimeS,
			scope: scopes.join(' '),
			refresh_token,
		});
	}

	/** As RFC 7009 asks, an unknown token is no error. */
	private revoke(client: Client, form: Query): Reply {
		const { token: value } = parse(REVOCATION, form, invalidQuery);
		const token = this.accessTokens.get(value) ?? this.refreshTokens.get(value);
		if (token?.client === client) {
			token.expiresAt = -Infinity;
			this.refreshTokens.delete(value);
		}
		return json(200, {});
	}
}
