import { Failure } from '../../shared/api/failure';
import { DAY_MS } from '../../shared/api/windows';
import type { Entry, Obstacle, Span } from '../../shared/verdicts/diary';
import { cover, workingStarts } from '../../shared/verdicts/diary';
import { soonestStart } from '../portalRules';
import { SKIP_OPTION, spanOf } from './entries';
import { readSlots } from './freeSlots';
import type { GuardedCall } from './readDiary';
import { LONGEST_READING_MS, readDiary } from './readDiary';
import { inTheWay, offer, shown } from './wording';

const LOOK_BACK_MS = 7 * DAY_MS;

/** The patient's own visit that a call was refused for. It may be one that this very write made. */
export const ownVisitsInTheWay = new WeakMap<GuardedCall, Entry>();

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
	const soonest = soonestStart(call.settings.minimumNoticeHours);
	const offerOf = (starts: number[]): string =>
		offer(
			visit,
			diary,
			starts.filter((each) => each >= soonest),
		);
	if (!call.settings.onlyFreeSlot) return offerOf(workingStarts(visit, diary, within));

	const free = [...(await readSlots(call.api, visit, within)).map(spanOf), ...vacated];
	const lengthMs = visit.end - visit.start;
	const fitting = free.filter(({ start }) => cover(free, { start, end: start + lengthMs }));
	return offerOf(fitting.map(({ start }) => start));
}

/** All of it is in the message, because some AI agents pass only that to their model. */
export async function refusal(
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
