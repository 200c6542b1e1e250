import type { IDataObject } from 'n8n-workflow';

import { fetchRecord } from '../shared/actions/get';
import { operation } from '../shared/actions/operation';
import { resource } from '../shared/actions/resource';
import { withRetries } from '../shared/api/retry';
import { redact } from '../shared/api/secrets';
import { revokeToken } from '../shared/api/token';
import { dryRun, options } from '../shared/fields/common';
import { fields } from '../shared/fields/field';
import type { CallOf, Outcome } from '../shared/jobs/call';
import { unsent } from '../shared/jobs/dryRun';
import { API } from '../shared/model/api';
import { asSent } from '../shared/model/shape';

const revokeFields = fields(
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
	options(dryRun),
);

async function describeToken(call: CallOf<[]>): Promise<Outcome[]> {
	const description = JSON.stringify(asSent(await fetchRecord(call, API.token.get)));
	// The token object's fields are not specified, and may include the token itself.
	return [{ json: JSON.parse(redact(description, [await call.api.token()])) as IDataObject }];
}

async function revoke(call: CallOf<typeof revokeFields>): Promise<Outcome[]> {
	const { api, values, settings } = call;
	if (settings.dryRun) return [await unsent(call)];
	let value = values.token;
	await withRetries(api.retryPolicy, async (deadline) => {
		value ??= await api.token(deadline.at);
		await revokeToken(api.http, api.account, value, api.retryPolicy.signal);
	});
	call.write.confirm();
	return [{ json: { revoked: true } }];
}

export const token = resource('token', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get the access token details',
			description:
				'See the scopes, practice and expiry of the current access token, to check what the credential may do',
			routing: operation({ endpoint: API.token.get, fields: [], run: describeToken }),
		},
		{
			name: 'Revoke',
			value: 'revoke',
			action: 'Revoke a token',
			description: 'End a token. These nodes get a new one when they next need it.',
			routing: operation({ endpoint: API.token.revoke, fields: revokeFields, run: revoke }),
		},
	],
	default: 'get',
});
