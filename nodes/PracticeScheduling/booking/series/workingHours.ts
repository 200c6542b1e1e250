import { Failure } from '../../../shared/api/failure';
import type { Entry } from '../../../shared/verdicts/diary';
import { cover } from '../../../shared/verdicts/diary';
import { DiaryAhead } from '../../guard/diaryAhead';
import { NEARBY_HOURS_MS, SKIP_OPTION, wantedEntry } from '../../guard/entries';
import { shown } from '../../guard/wording';
import { asMeant } from '../ownVariant';
import { fromVariant } from '../variants';
import type { SeriesVisit } from './visit';

async function entryOf(visit: SeriesVisit): Promise<Entry> {
	const meant = await asMeant(visit);
	return wantedEntry('', { ...meant, ...(await fromVariant(visit.api, meant)) });
}

async function hoursDuring(ahead: DiaryAhead, span: Entry): Promise<Entry[]> {
	const diaries = new Set([
		await ahead.cliniciansDiary(span),
		await ahead.cliniciansDiary({ ...span, start: span.end }),
	]);
	return [...diaries]
		.flatMap((diary) => [...diary.during(span.clinicianId, span)])
		.filter(({ kind }) => kind === 'hours');
}

/**
 * Someone chose the first visit's time, but the others are only counted from it, and may land on a
 * Sunday. So a series that starts in working hours is held to them, as far as they have been entered.
 */
export function hoursCheck([first]: SeriesVisit[]): (visit: SeriesVisit) => Promise<void> {
	let ahead: DiaryAhead | undefined;
	return async (visit) => {
		if (!first || visit === first || visit.settings.onlyFreeSlot) return;
		const [start, wanted] = [await entryOf(first), await entryOf(visit)];
		ahead ??= new DiaryAhead(first, start.start);
		if (!cover(await hoursDuring(ahead, start), start)) return;
		if (cover(await hoursDuring(ahead, wanted), wanted)) return;
		const afterwards = { ...wanted, start: wanted.end, end: wanted.end + NEARBY_HOURS_MS };
		if ((await hoursDuring(ahead, afterwards)).length === 0) return;
		throw new Failure(
			`The visit on ${shown(wanted.start)} is outside the clinician's working hours`,
			`Choose another start or 'Days Apart'. To book it all the same, ${SKIP_OPTION}.`,
		);
	};
}
