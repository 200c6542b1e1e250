import type { Call } from '../../shared/jobs/call';
import { dryRunNotes } from '../../shared/jobs/dryRun';
import type { Entry } from '../../shared/verdicts/diary';
import { Diary } from '../../shared/verdicts/diary';

/** What a dry run would have done to the diary. */
export const rehearsalOf = dryRunNotes(() => new Diary());

/** The id of a visit that is not booked yet. A retry of its item has the same. */
export function newVisitId({ context, item, part }: Call<object>): string {
	const { $thisRunIndex } = context.getWorkflowDataProxy(0);
	return [context.getNode().name, $thisRunIndex, item.index, part].join();
}

/** As if the visit had never been in the diary. */
export function rehearseRemoval(call: Call<object>, id: string): void {
	rehearsalOf(call)?.put({ id, kind: 'visit', start: 0, end: 0 });
}

/** The visit gives up its time, as if it had been canceled or moved. */
export function rehearseLeaving(call: Call<object>, visit: Entry): void {
	rehearseRemoval(call, visit.id);
	rehearsalOf(call)?.put({ ...visit, id: `${visit.id} left`, kind: 'hours', patientId: undefined });
}

/** The times around a visit that the dry run has freed or opened. */
export function rehearsedFreeTimes(call: Call<object>, visit: Entry): Entry[] {
	const entries = rehearsalOf(call)?.during(visit.clinicianId, visit) ?? [];
	return [...entries].filter(({ kind }) => kind === 'hours');
}
