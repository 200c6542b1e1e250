import { SEED } from '../../../sandbox/clinic';
import { FORBIDDEN, UNKNOWN_ID } from '../mishaps';
import { byId, byName, step } from '../steps';
import type { Rig } from './rig';
import { CONTINUE, register, writesTo } from './rig';

/** The patients Ann to Fay, of whom the first four are on the waiting list, and Dee twice. */
export function waitingList({ clinic, run }: Pick<Rig, 'clinic' | 'run'>) {
	const names = ['Ann', 'Bob', 'Cat', 'Dee', 'Eve', 'Fay'];
	const ids = Object.fromEntries(
		names.map((name) => [name, register(clinic, `${name} Lee`, null)]),
	);
	const nameOf = (id: unknown) => names.find((name) => ids[name] === id);
	for (const name of ['Ann', 'Bob', 'Cat', 'Dee', 'Dee'])
		clinic.act.addListMember(SEED.lists.waiting, ids[name]);
	clinic.act.addListMember(SEED.lists.fluClinic, ids.Dee);

	const stepOf = (options = {}) =>
		step('listMember.set', {
			listId: byName('waiting list'),
			patientId: byId('={{ $json.id }}'),
			options,
		});
	const rowsOf = (people: string) => people.split(' ').map((name) => ({ id: ids[name] ?? name }));
	return {
		stepOf,
		rowsOf,
		async set(people: string, options = {}, settings = {}) {
			const result = await run(stepOf(options), rowsOf(people), settings);
			const told = result.json.map((row) =>
				row.error ? 'error' : `${nameOf(row.patient_id)} ${row.outcome}`,
			);
			return { ...result, told };
		},
		onList: (list = SEED.lists.waiting) =>
			clinic.data.listMembers
				.all()
				.filter(({ list_id }) => list_id === list)
				.map(({ patient_id }) => nameOf(patient_id))
				.sort()
				.join(' '),
	};
}

export async function setsMembers(rig: Rig) {
	const { clinic } = rig;
	const { set, onList } = waitingList(rig);

	const dry = await set('Ann Bob Cat Eve', { dryRun: true });
	expect(dry.json.map(({ summary }) => summary).slice(2)).toEqual([
		'Would change nothing, because this patient is on the list.',
		'Would add a patient to a list. List: Waiting list; Patient: Eve Lee.',
		'Would take this patient off a list: Dee Lee. List: Waiting list.',
	]);
	expect((await set('Ann Eve')).error.message).toContain("take 3 of the list's 4 patients off");
	expect((await set('Ann Bob Eve nobody')).error.message).toContain('0 items were written');
	expect(writesTo(clinic)).toEqual([]);

	for (const bad of ['nobody', UNKNOWN_ID]) {
		const { told } = await set(`Ann Bob Cat ${bad}`, {}, CONTINUE);
		expect(told.sort()).toEqual(['Ann kept', 'Bob kept', 'Cat kept', 'Dee not_removed', 'error']);
	}
	expect(onList()).toBe('Ann Bob Cat Dee Dee');

	// Eve is stored and the answer is lost, and the first try then stops at Fay.
	clinic.requests.length = 0;
	clinic.faults.add({ kind: 'dropAfter', method: 'POST' });
	clinic.faults.add({ ...FORBIDDEN, method: 'POST', skip: 1 });
	const retry = { retryOnFail: true, maxTries: 2, waitBetweenTries: 1 };
	const { told } = await set('Ann Eve Bob Cat Eve Fay', {}, retry);
	expect(told.join(', ')).toBe(
		'Ann kept, Eve added, Bob kept, Cat kept, Eve kept, Fay added, Dee removed',
	);
	expect(writesTo(clinic).filter(({ status }) => status === 403)).toHaveLength(1);
	expect(onList()).toBe('Ann Bob Cat Eve Fay');

	clinic.requests.length = 0;
	await set('Fay Eve Cat Bob Ann');
	expect(writesTo(clinic)).toEqual([]);

	await set('Dee', { allowLargeRemoval: true });
	expect([onList(), onList(SEED.lists.fluClinic)]).toEqual(['Dee', 'Dee']);
}
