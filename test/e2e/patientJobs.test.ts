import { UNKNOWN_ID } from '../support/mishaps';
import { AWKWARD_CLINIC, PATIENT_JOBS } from '../support/patientJobs';
import { waitingList } from '../support/patientJobs/setMembers';
import { byId, step } from '../support/steps';
import { fromRows, node, sharedN8n, STEP, usePractices } from './support';

const n8n = sharedN8n();
const open = usePractices(n8n);

it.concurrent.each(PATIENT_JOBS)('%s is right on an awkward practice', async (_, check) => {
	const { clinic, run } = await open(AWKWARD_CLINIC);
	await check({
		clinic,
		async run(...given) {
			const execution = await run(...given);
			return { error: execution.error, items: execution.items(STEP), json: execution.json(STEP) };
		},
		fileOf: (item) => n8n.download(item),
	});
});

it('List Member > Set is refused in a loop, and after one sees a row that failed in it', async () => {
	const { clinic, nodeOf } = await open(AWKWARD_CLINIC);
	const { stepOf, rowsOf, onList } = waitingList({ clinic } as never);
	const to = (...names: string[]) =>
		names.map((name) => ({ node: name, type: 'main' as const, index: 0 }));
	async function loopOver(people: string, { done = [], afterGet = ['Loop'], afterSet = [] }) {
		const get = step('patient.get', { patientId: byId('={{ $json.id }}') });
		const workflow = fromRows(
			rowsOf(people),
			node('splitInBatches', { batchSize: 2 }, { name: 'Loop', typeVersion: 3 }),
		);
		workflow.nodes.push(
			nodeOf(get, { name: 'Get', onError: 'continueErrorOutput' }),
			nodeOf(stepOf()),
		);
		Object.assign(workflow.connections, {
			Loop: { main: [to(...done), to('Get')] },
			Get: { main: [to(...afterGet)] },
			[STEP]: { main: [to(...afterSet)] },
		});
		return [(await n8n.run(workflow)).error?.message, onList()];
	}
	const refused = [expect.stringContaining('in parts'), 'Ann Bob Cat Dee Dee'];

	expect(await loopOver('Ann Bob Cat', { afterGet: [STEP], afterSet: ['Loop'] })).toEqual(refused);
	expect(await loopOver('Ann Bob Cat', { afterGet: [STEP, 'Loop'] })).toEqual(refused);
	expect(await loopOver(`Ann ${UNKNOWN_ID} Bob Cat`, { done: [STEP] })).toEqual([
		undefined,
		'Ann Bob Cat Dee Dee',
	]);
	expect(await loopOver('Ann Bob Cat', { done: [STEP] })).toEqual([undefined, 'Ann Bob Cat']);
});
