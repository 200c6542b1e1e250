import { LoopbackServer } from '../loopback';
import { Act } from './act';
import { apiHandler } from './http/api';
import { Auth } from './http/auth';
import type { Faults } from './http/faults';
import { serveFile } from './http/fileHost';
import { Gateway, type LoggedRequest } from './http/gateway';
import { Idempotency } from './http/idempotency';
import { withDefaults, type ClinicOptions } from './options';
import { isPageRequest, Page } from './page/page';
import { Practice, type SentEmail } from './practice/practice';
import { SCOPES } from './routes';
import { seedDirectory } from './seed/directory';
import type { SeedIds } from './seed/ids';
import { seedPatients } from './seed/patients';
import type { RowTypes, TableName } from './store/tables';
import { londonDate } from './time';

export interface Credentials {
	baseUrl: string;
	clientId: string;
	clientSecret: string;
}

export interface TableReader<T> {
	/** In creation order. */
	all(): T[];
	get(id: string): T | undefined;
	readonly size: number;
}

export type ClinicData = { [Name in TableName]: TableReader<RowTypes[Name]> };

/** Each read first finishes the imports and reports that are due, as a request does. */
function readersOf(practice: Practice): ClinicData {
	const readers = Object.entries(practice.data).map(([name, table]) => {
		const upToDate = (): typeof table => {
			practice.catchUp();
			return table;
		};
		const reader = {
			all: () => upToDate().all(),
			get: (id: string) => upToDate().get(id),
			get size() {
				return upToDate().size;
			},
		};
		return [name, reader];
	});
	return Object.fromEntries(readers) as ClinicData;
}

/** A running stand-in for the API, and the controls that tests and demonstrations need. */
export class Clinic {
	readonly act: Act;
	readonly data: ClinicData;
	/** `SEED`, or its counterpart under an `idSalt`. */
	readonly ids: SeedIds;
	readonly faults: Pick<Faults, 'add' | 'clear' | 'random'>;
	readonly requests: LoggedRequest[];
	/** Every access token so far, oldest first. */
	readonly issuedTokens: string[];
	readonly now: () => number;
	private readonly practice: Practice;
	private readonly auth: Auth;
	private readonly gateway: Gateway;
	private readonly idempotency: Idempotency;
	private readonly servers: { api: LoopbackServer; files: LoopbackServer };
	private readonly firstClient: { id: string; secret: string };

	constructor(options: ClinicOptions) {
		const settings = withDefaults(options);
		const practice = (this.practice = new Practice(settings));
		this.now = practice.now;
		this.ids = practice.ids;
		this.act = new Act(practice);
		this.data = readersOf(practice);
		this.auth = new Auth(practice.now, settings.tokenLifetimeS);
		this.issuedTokens = this.auth.issuedTokens;
		this.firstClient = this.auth.addClient(SCOPES, settings.client);
		this.gateway = new Gateway(practice.now, this.auth, settings.quirks.requestIdPrefix);
		this.faults = this.gateway.faults;
		this.requests = this.gateway.requests;

		this.idempotency = new Idempotency(practice.now, settings.quirks);
		const serveApi = apiHandler(practice, this.auth, this.idempotency);
		const page = new Page(practice, this.act);
		const api = this.gateway.listener('api', (request, pause) =>
			isPageRequest(request) ? page.serve(request) : serveApi(request, pause),
		);
		const files = this.gateway.listener('files', async (request, pause) => {
			await pause?.();
			return serveFile(practice, request);
		});
		this.servers = {
			api: new LoopbackServer(settings.port, api),
			files: new LoopbackServer(0, files),
		};

		const today = londonDate(practice.now());
		seedDirectory(practice, today);
		if (!settings.empty) seedPatients(practice, this.act, today);
	}

	get url(): string {
		return this.servers.api.origin;
	}

	/** The origin of download links. */
	get filesUrl(): string {
		return this.servers.files.origin;
	}

	/** A client with every scope. */
	get credentials(): Credentials {
		return this.credentialsOf(this.firstClient);
	}

	/** How many requests are being held open on purpose. */
	get stalled(): number {
		return this.gateway.held.size;
	}

	get sentEmails(): SentEmail[] {
		this.practice.catchUp();
		return this.practice.sentEmails;
	}

	/** The file of a letter, test result, lead attachment or report, once it has one. */
	fileBytes(id: string): Buffer | undefined {
		this.practice.catchUp();
		return this.practice.storedFiles.get(id)?.bytes;
	}

	addClient({ scopes = SCOPES }: { scopes?: string[] } = {}): Credentials {
		const unknown = scopes.find((scope) => !SCOPES.includes(scope));
		if (unknown) throw new Error(`No scope "${unknown}". Use: ${SCOPES.join(', ')}`);
		return this.credentialsOf(this.auth.addClient(scopes));
	}

	/** Its tokens and its token requests get 401. */
	revokeClient(clientId: string): void {
		this.auth.setState(clientId, 'revoked');
	}

	/** Its /v1 requests and its token requests get 403. */
	disableClient(clientId: string): void {
		this.auth.setState(clientId, 'disabled');
	}

	restoreClient(clientId: string): void {
		this.auth.setState(clientId, 'active');
	}

	expireTokens(): void {
		this.auth.expireAll();
	}

	forgetIdempotencyKeys(): void {
		this.idempotency.forgetAll();
	}

	/** Stops listening at once and cuts every connection. The data is kept. */
	async goDown(): Promise<void> {
		await Promise.all([this.servers.api.stop(), this.servers.files.stop()]);
	}

	async comeUp(): Promise<void> {
		// In this order, a port that is taken leaves nothing listening.
		await this.servers.api.start();
		await this.servers.files.start();
		Object.assign(this.practice.origins, { api: this.url, files: this.filesUrl });
	}

	close(): Promise<void> {
		return this.goDown();
	}

	private credentialsOf({ id, secret }: { id: string; secret: string }): Credentials {
		return { baseUrl: this.url, clientId: id, clientSecret: secret };
	}
}

export async function startClinic(options: ClinicOptions = {}): Promise<Clinic> {
	const clinic = new Clinic(options);
	await clinic.comeUp();
	return clinic;
}
