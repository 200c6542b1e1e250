import type { Call } from '../../shared/routing/operation';
import type { Entry } from '../../shared/verdicts/diary';
import { Diary } from '../../shared/verdicts/diary';

/** A dry run writes nothing, so what it would have done to the diary is noted, for each execution. */
const rehearsals = new WeakMap<object, Diary>();

export function rehearsalOf({ context, api, settings }: Call<object>): Diary | undefined {
	if (!settings.dryRun) return undefined;
	// The passes of a loop share their execution's context, and nothing else.
	const execution = 'getContext' in context ? context.getContext('flow') : api;
	const diary = rehearsals.get(execution) ?? new Diary();
	rehearsals.set(execution, diary);
	return diary;
}

/** The id of a visit that is not booked yet. A retry of its item has the same. */
export function newVisitId({ context, item }: Call<object>): string {
	const { $thisRunIndex } = context.getWorkflowDataProxy(0);
	return [context.getNode().name, $thisRunIndex, item.index].join();
}

/** The visit gives up its time, as if it had been canceled or moved. */
export function rehearseLeaving(call: Call<object>, visit: Entry): void {
	const diary = rehearsalOf(call);
	diary?.put({ id: visit.id, kind: 'visit', start: 0, end: 0 });
	diary?.put({ ...visit, id: `${visit.id} left`, kind: 'hours', patientId: undefined });
}

/** The times around a visit that the dry run has freed or opened. */
export function rehearsedFreeTimes(call: Call<object>, visit: Entry): Entry[] {
	const entries = rehearsalOf(call)?.during(visit.clinicianId, visit) ?? [];
	return [...entries].filter(({ kind }) => kind === 'hours');
}
