import type { INodeParameters } from 'n8n-workflow';

import { CREDENTIAL_TYPE } from '../../sandbox/n8n/editor';
import type { Practice } from '../e2e/support';
import { node } from '../e2e/support';

/** n8n's HTTP Request node, with this package's credential. */
function httpRequest({ clinic, credential }: Practice, path: string, parameters: INodeParameters) {
	return node(
		'httpRequest',
		{
			url: clinic.url + path,
			authentication: 'predefinedCredentialType',
			nodeCredentialType: CREDENTIAL_TYPE,
			...parameters,
		},
		{ typeVersion: 4.2, credentials: { [CREDENTIAL_TYPE]: credential } },
	);
}

export function postTask(practice: Practice, options: INodeParameters = {}) {
	const key = '={{ $execution.id }}-{{ $itemIndex }}';
	const fields = { content: '=Task {{ $json.index }}', due_date: '2027-07-01' };
	return httpRequest(practice, '/v1/human_tasks', {
		method: 'POST',
		sendHeaders: true,
		headerParameters: { parameters: [{ name: 'Idempotency-Key', value: key }] },
		sendBody: true,
		bodyParameters: {
			parameters: Object.entries(fields).map(([name, value]) => ({ name, value })),
		},
		options,
	});
}

export function getFile(url: string) {
	const options = { response: { response: { responseFormat: 'file' } } };
	return node('httpRequest', { url, options }, { typeVersion: 4.2 });
}

/** One item for each page of 100. */
export function getPatientPages(practice: Practice) {
	const cursor = { type: 'qs', name: 'cursor', value: '={{ $response.body.next_cursor }}' };
	return httpRequest(practice, '/v1/patients?limit=100', {
		options: {
			pagination: {
				pagination: {
					parameters: { parameters: [cursor] },
					paginationCompleteWhen: 'other',
					completeExpression: '={{ !$response.body.has_more }}',
				},
			},
		},
	});
}
