import type { WriteParts } from '../../../shared/jobs/once/parts';
import type { Span } from '../../../shared/verdicts/diary';
import { cover } from '../../../shared/verdicts/diary';
import { NEARBY_HOURS_MS, spanOf } from '../../guard/entries';
import { bookingChange } from '../writes';
import { diaryDuring, isAway, restOfAbsence } from './absence';
import type { Clearing } from './fields';
import type { Handler } from './visitWrite';
import { writeVisit } from './visitWrite';

export async function handOverEach(call: Clearing, parts: WriteParts): Promise<Handler> {
	const { cover_clinician_id: clinician_id = '' } = call.values;
	const { start, end } = restOfAbsence(call);
	const nearby = { start: start - NEARBY_HOURS_MS, end: end + NEARBY_HOURS_MS };
	const diary = await diaryDuring(call, clinician_id, nearby);
	const hoursDuring = (span: Span): Span[] =>
		[...diary.during(clinician_id, span)].filter(({ kind }) => kind === 'hours');
	const hasHours = hoursDuring(nearby).length > 0;

	return async (booking) => {
		const visit = spanOf(booking);
		if (isAway(call, clinician_id, visit)) return { whyUnplaced: 'The colleague is away too' };
		if (hasHours && !cover(hoursDuring(visit), visit))
			return { whyUnplaced: "It is outside the colleague's working hours" };
		const handling = await writeVisit(call, parts, booking, bookingChange, { clinician_id });
		const { whyUnplaced } = handling;
		return whyUnplaced ? { whyUnplaced: `The colleague cannot take it. ${whyUnplaced}` } : handling;
	};
}
