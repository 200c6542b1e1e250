import { Failure, settle } from '../../../shared/api/failure';
import type { CallOf } from '../../../shared/jobs/call';
import { isOwnRecord } from '../../../shared/jobs/once/repeats';
import { timestamp } from '../../../shared/values/dates';
import type { Entry } from '../../../shared/verdicts/diary';
import { DAYS_SEARCHED } from '../../diary';
import { asChecked } from '../../guard';
import { DiaryAhead } from '../../guard/diaryAhead';
import { readDiary } from '../../guard/readDiary';
import { ownVisitsInTheWay } from '../../guard/refusal';
import type { createFields } from '../fields';
import { isFree, slotSearch, soughtFrom } from '../nextFreeSlot';
import type { Pattern } from './times';
import { startsFrom } from './times';

type NewBooking = CallOf<typeof createFields>;

/** A request that is only repeated is refused, as for one visit, unless it is this job's own retry. */
async function startUnlessBooked(call: NewBooking, first: Entry, from: number): Promise<number> {
	const diary = await readDiary(call, first, first, from);
	const refusal = await settle(() => isFree(call, first, diary, from));
	if (!(refusal instanceof Failure)) return first.start;
	const own = ownVisitsInTheWay.get(call);
	if (own && (await isOwnRecord(call, own.id, own.clinicianId === first.clinicianId)))
		return own.start;
	throw refusal;
}

/** The first slot from which every later visit falls on a free slot too. `call` is the first visit's. */
export async function firstFreeStart(call: NewBooking, pattern: Pattern): Promise<number> {
	const from = soughtFrom(call);
	const { entryAt } = await slotSearch(call);
	const sought = entryAt({ start_time: timestamp(from) });
	const ahead = new DiaryAhead(call, from);

	const suitsAll = async (first: number): Promise<boolean> => {
		for (const start of startsFrom(first, pattern)) {
			const slot = await ahead.slotAt(sought, start);
			if (!slot || !(await ahead.admits(asChecked(call, entryAt(slot))))) return false;
		}
		return true;
	};
	for await (const slot of ahead.slots(sought)) {
		const first = entryAt(slot);
		if (await suitsAll(first.start)) return await startUnlessBooked(call, first, from);
	}
	throw new Failure(
		`No time in the next ${DAYS_SEARCHED} days starts a series whose visits are all free`,
		"Try fewer visits, another 'Days Apart' or another clinician.",
	);
}
