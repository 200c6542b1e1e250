import type { IDataObject } from 'n8n-workflow';

import { redact } from '../shared/api/errors';
import { stringOf } from '../shared/api/json';
import { withRetries } from '../shared/api/retry';
import { revokeToken } from '../shared/api/token';
import { forOperations } from '../shared/fields/field';
import type { Call } from '../shared/routing/call';
import type { Outcome, Resource } from '../shared/routing/operation';
import { fetchRecord, getOne } from '../shared/routing/reads';
import { route } from '../shared/routing/operation';

async function describeToken(call: Call): Promise<Outcome[]> {
	const description = JSON.stringify(await fetchRecord(call));
	// The token object's fields are not specified, and may include the token itself.
	return [{ json: JSON.parse(redact(description, [await call.api.token()])) as IDataObject }];
}

async function revoke(call: Call): Promise<Outcome[]> {
	const { api, values } = call;
	let value = stringOf(values.token);
	await withRetries(api.patience, async (deadline) => {
		value ??= await api.token(deadline);
		await revokeToken(api.http, api.account, value, api.patience.signal);
	});
	call.written = true;
	return [{ json: { revoked: true } }];
}

export const token: Resource = {
	name: 'token',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get the access token details',
				description: 'See the scopes, practice and expiry of the current access token',
				routing: getOne({ path: '/v1/token', grade: 'reported', run: describeToken }),
			},
			{
				name: 'Revoke',
				value: 'revoke',
				action: 'Revoke a token',
				description: 'End a token. These nodes get a new one when they next need it.',
				routing: route({ method: 'POST', path: '/oauth/revoke', grade: 'inferred', run: revoke }),
			},
		],
		default: 'get',
	},
	fields: forOperations(
		['revoke'],
		{
			displayName: 'Revoke',
			name: 'tokenSource',
			type: 'options',
			noDataExpression: true,
			options: [
				{ name: 'The Token in Use', value: 'current' },
				{ name: 'Another Token', value: 'given' },
			],
			default: 'current',
			wire: { local: true },
		},
		{
			displayName: 'Token',
			name: 'token',
			type: 'string',
			typeOptions: { password: true },
			required: true,
			default: '',
			description: 'An access or refresh token of this client',
			displayOptions: { show: { tokenSource: ['given'] } },
		},
	),
};
