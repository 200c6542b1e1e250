import { Failure, settle } from '../../shared/api/failure';
import { perRun } from '../../shared/api/perRun';
import { discardUnlessRecent } from '../../shared/api/token';
import { canceled } from '../../shared/api/waiting';
import type { Call, Outcome } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import { testRunOf } from '../../shared/testRuns/verdict';
import { ASSUMPTIONS } from './assumptions';
import type { Finding } from './finding';
import { checked, fail, finding, pass, whyUnanswered } from './finding';
import { judgeClock, judgeRedis, judgeVersion } from './host';
import { checkByReading } from './reads';
import { timedReader } from './reads/reader';
import { Samples } from './reads/samples';
import { withSummary } from './summary';
import { checkByWriting, readTestPatient, unwritten } from './writes';

type SetupCall = Call<object, { testPatientId?: string; allowAnyName?: boolean }>;

/** The test patients that a node run has checked with. */
const checkedPatients = perRun(() => new Set<string | undefined>());

function whyUnconnected(failure: Failure): string {
	if (failure.kind === 'malformed') return "This API is not at the credential's base URL.";
	if (failure.status === 401) return 'The client ID and secret were not accepted at this base URL.';
	return whyUnanswered(failure);
}

async function checkApi({ api, context, settings }: SetupCall): Promise<Finding[]> {
	const { connection, clock } = ASSUMPTIONS;
	discardUnlessRecent(api.account);
	const samples = new Samples(timedReader(api));
	const token = await settle(async () => await samples.api.send({ endpoint: API.token.get }));
	if (token instanceof Failure) {
		if (token.kind === 'bug') throw token;
		return [finding(connection, fail(`${whyUnconnected(token)} The API was not checked further.`))];
	}
	const first = [
		finding(connection, pass('The API accepted the client.')),
		finding(clock, judgeClock(token)),
	];

	const { testPatientId, allowAnyName } = settings;
	const isTestRun = (await testRunOf(context)) !== undefined;
	const patient =
		testPatientId && !isTestRun && (await readTestPatient(api, testPatientId, allowAnyName));
	const read = [...first, ...(await checkByReading(samples, token.body))];
	if (patient)
		return [
			...(await checkByWriting(api, { samples, patient, scopes: token.body.scopes })),
			...read,
		];
	const reason = testPatientId
		? 'A run that begins with a test event writes nothing. Start it with a Manual Trigger.'
		: "This check has to write. To make it, choose a 'Test Patient'.";
	return [...read, ...unwritten(reason)];
}

/** It runs once for each credential, however many items the node is given. */
export async function checkSetup(call: SetupCall): Promise<Outcome[]> {
	const { api, context, settings } = call;
	const patients = checkedPatients(api);
	if (patients.has(settings.testPatientId)) return [];
	patients.add(settings.testPatientId);

	const [ofApi, ...ofHost] = await Promise.all([
		checkApi(call),
		checked(ASSUMPTIONS.version, () => judgeVersion(context)),
		checked(ASSUMPTIONS.redis, async () => await judgeRedis(api.coordination)),
	]);
	if (api.retryPolicy.signal?.aborted) throw canceled();
	return withSummary([...ofApi, ...ofHost]).map((json) => ({ json }));
}
