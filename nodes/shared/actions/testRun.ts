import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import type { ApiClient } from '../api/client';
import { Failure, settle } from '../api/failure';
import type { Field } from '../fields/field';
import type { Call } from '../jobs/call';
import { hint } from '../jobs/hint';
import type { InputItem, RunContext } from '../jobs/inputItem';
import { API } from '../model/api';
import type { Endpoint } from '../model/endpoint';
import { recordOf, stringOf } from '../model/json';
import type { Correction } from '../sheets/corrections';
import { concealContacts, realContactOf, revealContacts } from '../testRuns/contacts';
import type { TestRun } from '../testRuns/verdict';
import { testRunOf } from '../testRuns/verdict';
import { isStandInId, refusalOfStandIn, standInsIn } from '../values/standIns';
import type { Operation } from './operation';
import { withRehearsedRecord } from './rehearsedRecords';

const HINT =
	"This run began with a test event, so nothing was stored, and patients' emails and phone numbers are stand-ins that reach nobody. To write for real, switch on 'Live Test' in the trigger.";

/** Their records are about the practice and its partners, whom a test may reach. */
const DIRECTORY: Endpoint[] = [
	API.clinicians,
	API.insuranceCompanies,
	API.locations,
	API.organizations,
	API.staffMembers,
].flatMap((resource) => Object.values<Endpoint>(resource));

/** The requests for the person whom an item is about. */
function personOf(item: IDataObject): Array<{ endpoint: Endpoint; ids: Record<string, string> }> {
	const id = stringOf(item.id);
	const patient_id = stringOf(item.patient_id ?? recordOf(item.patient).id) ?? id;
	return [
		...(patient_id ? [{ endpoint: API.patients.get, ids: { patient_id } }] : []),
		...(id ? [{ endpoint: API.leads.get, ids: { lead_id: id } }] : []),
	];
}

/** Outside a test run, a stand-in must neither be stored nor pass for a detail that nobody has. */
export function checkHasNoStandIn(values: unknown): void {
	const refusal = refusalOfStandIn(values);
	if (refusal) throw new Failure(`A field ${refusal.message}`, refusal.advice);
}

/** An import's rows to correct leave as a file, which the concealing of its items cannot see into. */
export async function correctionsToShow(
	context: RunContext,
	corrections: Correction[],
): Promise<Correction[]> {
	if (!(await testRunOf(context))) return corrections;
	return corrections.map(({ copy: { headings, cells, context }, row, problems }) => {
		const shown = cells.map((cell, index) => {
			const heading = headings[index] ?? '';
			return cell && { ...cell, text: concealContacts({ [heading]: cell.text })[heading] ?? '' };
		});
		return { copy: { headings, cells: shown, context }, row, problems: concealContacts(problems) };
	});
}

/** What one run of a node does differently in a test run. */
export class NodeInTestRun {
	private readonly calls = new Map<number, Call>();
	private holders?: Map<string, IDataObject>;

	constructor(
		readonly testRun: TestRun,
		private readonly context: RunContext,
		private readonly operation: Operation,
	) {}

	/** The item as a real run would have it, so that a stand-in finds the patient whom it stands for. */
	async reveal(item: InputItem, fields: Field[], api: ApiClient): Promise<InputItem> {
		const parameters = new Map(fields.map(({ name }) => [name, item.parameter(name)]));
		for (const standIn of standInsIn([...parameters.values()])) await this.recall(standIn, api);
		return {
			...item,
			data: { ...item.data, json: revealContacts(item.data.json) },
			parameter: (name) =>
				parameters.has(name) ? revealContacts(parameters.get(name)) : item.parameter(name),
		};
	}

	noteWrite(call: Call): void {
		if (this.calls.size === 0) hint(this.context, HINT, 'info');
		this.calls.set(call.item.index, call);
	}

	async output(items: INodeExecutionData[]): Promise<INodeExecutionData[]> {
		if (DIRECTORY.includes(this.operation.endpoint)) return items;
		const concealed: INodeExecutionData[] = [];
		for (const item of items) {
			const call = this.calls.get(Number(recordOf(item.pairedItem).item));
			const json = call ? await withRehearsedRecord(this.testRun, call, item.json) : item.json;
			concealed.push({ ...item, json: concealContacts(json) });
		}
		return concealed;
	}

	/** Pinned data outlasts a restart. Concealing its person again shows what its stand-ins mean. */
	private async recall(standIn: string, api: ApiClient): Promise<void> {
		if (isStandInId(standIn) || realContactOf(standIn)) return;
		this.holders ??= new Map(
			this.testRun
				.givenItems()
				.flatMap((item) => standInsIn(item).map((each) => [each, item] as const))
				.reverse(),
		);
		const requests = personOf(this.holders.get(standIn) ?? {});
		this.holders.delete(standIn);
		for (const request of requests) {
			const reply = await settle(async () => await api.send(request));
			if (!(reply instanceof Failure)) concealContacts(reply.body);
			if (realContactOf(standIn)) return;
		}
	}
}
