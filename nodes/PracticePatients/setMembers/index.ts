import type { INodeExecutionData } from 'n8n-workflow';

import { operation } from '../../shared/actions/operation';
import { Failure, settle } from '../../shared/api/failure';
import type { Outcome } from '../../shared/jobs/call';
import { hint } from '../../shared/jobs/hint';
import type { Group } from '../../shared/jobs/rows/row';
import { groupRows } from '../../shared/jobs/rows/row';
import { API } from '../../shared/model/api';
import { add, openWrite, takeOff, unchanged } from './changes';
import type { SetCall } from './fields';
import { setFields } from './fields';
import { failedUpstream, refusalOfParts, refusalOfTool } from './input';
import type { Plan } from './plan';
import { checkRemoval, planList } from './plan';

type Step = [SetCall, Outcome];

async function* addAll(plan: Plan): AsyncIterable<Step> {
	const { calls, members, unwanted } = plan;
	const missing = calls.filter(({ values }) => !members.has(values.patient_id));
	calls[0].api.retryPolicy.job?.expectWrites(missing.length + unwanted.size);
	const added = new Set<string>();
	for (const given of calls) {
		const { patient_id } = given.values;
		let call = given;
		const outcome = await settle(async () => {
			if (added.has(patient_id)) return unchanged(call, patient_id, 'kept');
			call = { ...given, write: await openWrite(given) };
			return await add(call, plan);
		});
		if (!(outcome instanceof Failure) && !members.has(patient_id)) added.add(patient_id);
		yield [call, outcome];
	}
}

async function* removeAll({ calls, unwanted }: Plan, mayRemove: boolean): AsyncIterable<Step> {
	const call = calls.find(({ settings }) => settings.dryRun) ?? calls[0];
	for (const [patientId, entries] of unwanted) {
		yield [
			call,
			mayRemove
				? await settle(async () => await takeOff(call, patientId, entries))
				: unchanged(call, patientId, 'not_removed', entries[0]),
		];
	}
}

/**
 * Every list is read and checked before any is changed, and all are added to before anyone is taken
 * off. A failed item may have been for any list and any patient, so after one nobody is taken off.
 */
async function* setLists(calls: SetCall[], isInputWhole: boolean): AsyncIterable<Step> {
	const planChecked = async (ofList: Group<SetCall>): Promise<Plan> => {
		const plan = await planList(ofList);
		if (isInputWhole) checkRemoval(plan);
		return plan;
	};
	const lists = groupRows(calls, ({ api, ids }) => `${api.account.fingerprint} ${ids.list_id}`);
	const plans: Plan[] = [];
	for (const ofList of lists) {
		const plan = await settle(async () => await planChecked(ofList));
		if (!(plan instanceof Failure)) plans.push(plan);
		else for (const call of ofList) yield [call, plan.with({ outcomeUnknown: false })];
	}
	let mayRemove = isInputWhole && plans.length === lists.length;
	for (const plan of plans) {
		for await (const step of addAll(plan)) {
			mayRemove &&= !(step[1] instanceof Failure);
			yield step;
		}
	}
	for (const plan of plans) yield* removeAll(plan, mayRemove);
}

export const setMembers = operation({
	endpoint: API.listMembers.create,
	fields: setFields,
	run: async () => await Promise.resolve([refusalOfTool()]),
	async runAll(calls, itemsOf) {
		const context = calls[0]?.context;
		if (!context) return [];
		const refusal = refusalOfParts(context);
		if (refusal) return calls.flatMap((call) => itemsOf(call, [refusal]));

		const failedAt = failedUpstream(context);
		const isInputWhole = calls.length === [context.getInputData()].flat().length && !failedAt;
		const items: INodeExecutionData[] = [];
		for await (const [call, outcome] of setLists(calls as SetCall[], isInputWhole))
			items.push(...itemsOf(call, [outcome]));
		if (items.some(({ json }) => json.outcome === 'not_removed')) {
			const where = failedAt ? ` in '${failedAt}'` : '';
			hint(context, `Nobody was taken off the list, because an item failed${where}.`, 'warning');
		}
		return items;
	},
});
