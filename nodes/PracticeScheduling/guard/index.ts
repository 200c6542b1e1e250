import { Failure } from '../../shared/api/failure';
import { DAY_MS } from '../../shared/api/windows';
import type { Slot } from '../../shared/model/records/scheduling';
import type { Call } from '../../shared/routing/operation';
import type { Entry, Obstacle, Span } from '../../shared/verdicts/diary';
import { cover, Diary, obstacleTo, overlap, workingStarts } from '../../shared/verdicts/diary';
import { SKIP_OPTION, spanOf } from './entries';
import { readFreedTimes, readSlots } from './freeSlots';
import { LONGEST_READING_MS, readEntries } from './reading';
import { rehearsalOf, rehearsedFreeTimes, rehearseLeaving } from './rehearsal';
import { inTheWay, offer, shown } from './wording';

export type GuardedCall = Call<object, { skipDiaryChecks?: boolean; onlyFreeSlot?: boolean }>;

const LOOK_BACK_MS = 7 * DAY_MS;

/** The patient's own visit that a call was refused for. It may be one that this very write made. */
export const ownVisitsInTheWay = new WeakMap<GuardedCall, Entry>();

/** As the API has it now, with what a dry run has done to it so far. */
export async function readDiary(
	call: GuardedCall,
	visit: Entry,
	span: Span,
	since?: number,
): Promise<Diary> {
	const entries = call.settings.skipDiaryChecks
		? []
		: await readEntries(call.api, visit, span, since);
	return new Diary(entries, rehearsalOf(call));
}

/** Without the checks, a slot must still not be one that an earlier row of a dry run has taken. */
export function asChecked({ settings }: GuardedCall, visit: Entry): Entry {
	return settings.skipDiaryChecks ? { ...visit, patientId: undefined } : visit;
}

async function otherTimes(
	call: GuardedCall,
	visit: Entry,
	obstacle: Obstacle | undefined,
	vacated: Span[],
): Promise<string> {
	// After a long leave, the nearest free times are those that follow it.
	const afterLeave = (obstacle?.entry?.end ?? 0) - LONGEST_READING_MS / 2;
	const start = Math.max(Date.now(), visit.start - LOOK_BACK_MS, afterLeave);
	const within = { start, end: start + LONGEST_READING_MS };
	const diary = await readDiary(call, visit, within);
	if (!call.settings.onlyFreeSlot) return offer(visit, diary, workingStarts(visit, diary, within));

	const free = [...(await readSlots(call.api, visit, within)).map(spanOf), ...vacated];
	const lengthMs = visit.end - visit.start;
	const fitting = free.filter(({ start }) => cover(free, { start, end: start + lengthMs }));
	return offer(
		visit,
		diary,
		fitting.map(({ start }) => start),
	);
}

/** All of it is in the message, because some AI agents pass only that to their model. */
async function refusal(
	call: GuardedCall,
	visit: Entry,
	obstacle: Obstacle | undefined,
	vacated: Span[],
): Promise<Failure> {
	if (obstacle?.kind === 'noClinician') {
		return new Failure(inTheWay(obstacle), `Add 'Clinician' to its fields, or ${SKIP_OPTION}.`);
	}
	if (obstacle?.kind === 'sameService') {
		const failure = alreadyBooked(call, obstacle.entry, 'choose another day');
		// Offered other times, a caller who only repeated a request would book a second visit.
		if (obstacle.entry.start === visit.start) return failure;
		return failure.with({
			message: `${failure.message}. ${await otherTimes(call, visit, obstacle, vacated)}`,
		});
	}
	const { onlyFreeSlot } = call.settings;
	const sentences = [
		`${shown(visit.start)} is not ${onlyFreeSlot ? 'a free slot' : 'free'}`,
		...(obstacle ? [inTheWay(obstacle)] : []),
		await otherTimes(call, visit, obstacle, vacated),
	];
	const wayRound = onlyFreeSlot
		? `switch off 'Only a Free Slot'${obstacle ? ` and ${SKIP_OPTION}` : ''}`
		: SKIP_OPTION;
	return new Failure(
		sentences.join('. '),
		`Choose another time or clinician. To book it all the same, ${wayRound}.`,
	);
}

export function alreadyBooked(call: GuardedCall, entry: Entry, forAnother: string): Failure {
	ownVisitsInTheWay.set(call, entry);
	return new Failure(
		inTheWay({ kind: 'sameService', entry }),
		`To change its time, move that visit with Update. For a further visit, ${forAnother}, or ${SKIP_OPTION}.`,
	);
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
