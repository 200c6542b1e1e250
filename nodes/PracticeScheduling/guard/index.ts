import type { Slot } from '../../shared/model/records/scheduling';
import type { Entry, Span } from '../../shared/verdicts/diary';
import { cover, obstacleTo, overlap } from '../../shared/verdicts/diary';
import { spanOf } from './entries';
import { readFreedTimes, readSlots } from './freeSlots';
import type { GuardedCall } from './readDiary';
import { readDiary } from './readDiary';
import { refusal } from './refusal';
import { rehearsalOf, rehearsedFreeTimes, rehearseLeaving } from './rehearsal';

/** Without the checks, a slot must still not be one that an earlier row of a dry run has taken. */
export function asChecked({ settings }: GuardedCall, visit: Entry): Entry {
	return settings.skipDiaryChecks ? { ...visit, patientId: undefined } : visit;
}

/** The slot in which a visit starts. A time that a visit has left or is leaving counts as one. */
async function slotOf(call: GuardedCall, visit: Entry, vacated: Span[]): Promise<Slot | undefined> {
	const slots = await readSlots(call.api, visit, visit);
	const free = [...slots.map(spanOf), ...vacated];
	const slot = slots.find((each) => spanOf(each).start === visit.start);
	const isOwnStart = vacated.some(({ start }) => start === visit.start);
	if ((slot || isOwnStart) && cover(free, visit)) return slot ?? {};
	// Only the diary shows whether a freed time has been taken again.
	if (call.settings.skipDiaryChecks) return undefined;

	const freed = [...(await readFreedTimes(call.api, visit)), ...rehearsedFreeTimes(call, visit)];
	const isFreed = freed.some((span) => overlap(span, visit));
	return isFreed && cover([...free, ...freed], visit) ? (slot ?? {}) : undefined;
}

/**
 * Refuses a visit that may not be at its time, and gives its slot if one was asked for. `vacated` is
 * the time that it leaves in the same clinician's diary. A real write calls it under the diary's lock.
 */
export async function admit(call: GuardedCall, wanted: Entry, vacated: Span[] = []): Promise<Slot> {
	const visit = asChecked(call, wanted);
	const [diary, slot] = await Promise.all([
		readDiary(call, visit, visit),
		call.settings.onlyFreeSlot ? slotOf(call, visit, vacated) : {},
	]);
	const obstacle = obstacleTo(visit, diary);
	if (obstacle || !slot) throw await refusal(call, visit, obstacle, vacated);
	for (const span of vacated) rehearseLeaving(call, { ...wanted, ...span });
	rehearsalOf(call)?.put(wanted);
	return slot;
}

export function isGuarded({ settings }: GuardedCall): boolean {
	return !settings.skipDiaryChecks || settings.onlyFreeSlot === true;
}
