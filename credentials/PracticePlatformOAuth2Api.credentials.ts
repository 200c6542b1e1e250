import type {
	ICredentialDataDecryptedObject,
	ICredentialTestRequest,
	ICredentialType,
	IDataObject,
	IHttpRequestHelper,
	IHttpRequestOptions,
	INodeProperties,
} from 'n8n-workflow';

import { readAccount } from '../nodes/shared/api/account';
import { Failure, settle } from '../nodes/shared/api/failure';
import { httpOf } from '../nodes/shared/api/http';
import { workingToken } from '../nodes/shared/api/storedToken';
import { API } from '../nodes/shared/model/api';
import { stringOf } from '../nodes/shared/model/json';

/**
 * This does not extend n8n's `oAuth2Api`, which asks for a token once per item and goes on using
 * the previous clinic's token after the client id is edited.
 */
export class PracticePlatformOAuth2Api implements ICredentialType {
	name = 'practicePlatformOAuth2Api';

	displayName = 'Practice Platform OAuth2 API';

	icon = { light: 'file:../icons/platform.svg', dark: 'file:../icons/platform.dark.svg' } as const;

	documentationUrl = 'https://example.com/n8n-nodes-practice-platform/docs/getting-started.md';

	properties: INodeProperties[] = [
		{
			displayName: 'Base URL',
			name: 'baseUrl',
			type: 'string',
			required: true,
			default: '',
			placeholder: 'e.g. https://api.example.com',
			description: "The address of your provider's API",
		},
		{
			displayName: 'Client ID',
			name: 'clientId',
			type: 'string',
			required: true,
			default: '',
		},
		{
			displayName: 'Client Secret',
			name: 'clientSecret',
			type: 'string',
			typeOptions: { password: true },
			required: true,
			default: '',
		},
		{
			displayName: 'Scope',
			name: 'scope',
			type: 'string',
			default: '',
			placeholder: 'e.g. bookings.read patients.read',
			description: "Scopes separated by spaces. Leave it empty to use all of the project's scopes.",
		},
		{
			displayName: 'Requests per Minute',
			name: 'requestsPerMinute',
			type: 'number',
			typeOptions: { minValue: 1 },
			default: 120,
			description:
				'How fast each n8n process may call the API. In queue mode, all processes together go at most twice as fast. Lower it if other programs use this client.',
		},
		{
			displayName: 'Writes per Minute',
			name: 'writesPerMinute',
			type: 'number',
			typeOptions: { minValue: 1 },
			default: 30,
			description: 'How many of those requests may create, change or delete something',
		},
		{
			displayName: 'Patient Creates per Minute',
			name: 'patientCreatesPerMinute',
			type: 'number',
			typeOptions: { minValue: 1 },
			default: 10,
			description: 'How many of those writes may create a patient',
		},
		{
			displayName: 'Access Token',
			name: 'accessToken',
			type: 'hidden',
			typeOptions: { expirable: true, password: true },
			default: '',
		},
		{
			displayName: 'Fingerprint',
			name: 'fingerprint',
			type: 'hidden',
			default: '',
		},
	];

	async preAuthentication(
		this: IHttpRequestHelper,
		credentials: ICredentialDataDecryptedObject,
	): Promise<IDataObject> {
		const stored = await settle(async () => {
			const account = readAccount(credentials);
			const accessToken = await workingToken(httpOf(this), account);
			return { accessToken, fingerprint: account.fingerprint };
		});
		// The credential test shows only a message, and n8n replaces that of an error with a status.
		if (stored instanceof Failure) throw new Failure(stored.fullText, '');
		return stored;
	}

	authenticate(
		credentials: ICredentialDataDecryptedObject,
		request: IHttpRequestOptions & { uri?: string },
	): Promise<IHttpRequestOptions> {
		const { baseUrl, fingerprint } = readAccount(credentials);
		const { origin } = new URL(baseUrl);
		// The HTTP Request node gives a whole address, as `uri`; the test gives a path.
		const targets = [request.uri, request.url].flatMap((target) => stringOf(target) ?? []);
		if (targets.some((target) => new URL(target, origin).origin !== origin)) {
			throw new Failure(
				`This credential only works for addresses under ${origin}`,
				'Change the URL, or use another credential.',
			);
		}
		if (request.baseURL !== undefined) request.baseURL = baseUrl;
		request.sendCredentialsOnCrossOriginRedirect = false;

		// With no token the API answers 401, upon which n8n calls `preAuthentication` again.
		const token = credentials.fingerprint === fingerprint && stringOf(credentials.accessToken);
		if (token) request.headers = { ...request.headers, Authorization: `Bearer ${token}` };
		return Promise.resolve(request);
	}

	test: ICredentialTestRequest = {
		request: { baseURL: '={{$credentials.baseUrl}}', url: API.token.get.path },
	};
}
