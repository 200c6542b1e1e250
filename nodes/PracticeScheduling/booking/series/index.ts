import { operation } from '../../../shared/actions/operation';
import { Failure } from '../../../shared/api/failure';
import { DAY_MS } from '../../../shared/api/windows';
import type { CallOf, Outcome, Output } from '../../../shared/jobs/call';
import type { WriteParts } from '../../../shared/jobs/once/parts';
import { partName } from '../../../shared/jobs/once/parts';
import { callForPart, isTurnedDown, writeSeveral } from '../../../shared/jobs/severalWrites';
import { API } from '../../../shared/model/api';
import { londonTime, timestamp } from '../../../shared/values/dates';
import { epochMs, later } from '../../diary';
import { newVisitId, rehearseRemoval } from '../../guard/rehearsal';
import { checkNewBooking } from '../checks';
import { seriesFields } from '../fields';
import { simplifyBooking } from '../simplify';
import { firstFreeStart } from './firstFreeStart';
import { startsFrom } from './times';
import type { SeriesVisit } from './visit';
import { bookVisit, checkVisit } from './visit';
import { hoursCheck } from './workingHours';

type Series = CallOf<typeof seriesFields>;

/** Each refusal costs requests for the free times that it names. */
const REFUSALS_NAMED = 5;
/** Of the runs that want one time, one gets it at each choice. */
const MAX_CHOICES = 10;

function checkSeries(
	values: Series['values'],
	settings: Series['settings'],
	mayBeStored: boolean,
): void {
	checkNewBooking(values, settings, mayBeStored);
	const lengthMs = epochMs(values.end_time) - epochMs(values.start_time);
	if (lengthMs >= DAY_MS) {
		throw new Failure(
			"'End Time' is a day or more after 'Start Time'",
			"It is the end of the first visit, and not of the series. Correct it, or remove it from 'Additional Fields'.",
		);
	}
}

async function visitsOf(series: Series, parts: WriteParts): Promise<SeriesVisit[]> {
	const { count, every_days, start_time, end_time, ...shared } = series.values;
	const pattern = { count, every_days };
	// Its time is no part of a visit's name, since an expression may give a retry another.
	const visitNumber = (index: number, times?: object): SeriesVisit =>
		callForPart(series, parts, {
			name: partName(index, shared.patient_id, shared.service_variant_id),
			operation: series.operation,
			values: { ...shared, ...times },
		});

	const isChosen = series.settings.timing === 'nextFreeSlot';
	if (isChosen && !(parts.mayBeStored && parts.notes.start))
		parts.notes.start = timestamp(await firstFreeStart(visitNumber(0), pattern));
	const first = epochMs(isChosen ? parts.notes.start : start_time);
	if (Number.isNaN(first))
		throw new Failure("The first visit's start is not a time", 'Correct it.');

	const lengthMs = epochMs(end_time) - first;
	const settings = {
		...series.settings,
		timing: 'startTime' as const,
		...(isChosen && { onlyFreeSlot: true }),
	};
	return [...startsFrom(first, pattern)].map(timestamp).map((start, index) => ({
		...visitNumber(index, { start_time: start, end_time: later(start, lengthMs) }),
		settings,
	}));
}

/** An earlier try may have booked a visit at another time than this one would. */
function timesOf(visits: SeriesVisit[]): string {
	return visits
		.map(({ write, values }) => londonTime((write.earlierChoice ?? values).start_time))
		.join('; ');
}

/** Whatever is known to be in the diary, so that nobody books it again by hand. */
function whatStands(visits: SeriesVisit[], outputs: Map<SeriesVisit, Output>): string {
	const standing = visits.filter((visit) =>
		visit.settings.dryRun
			? outputs.get(visit)?.json.was_created === false
			: outputs.has(visit) || visit.write.isAnswered,
	);
	const doubtful = visits.filter((visit) => visit.write.mayBeStored && !standing.includes(visit));
	const sentences = [
		...(standing.length > 0 ? [`These visits stand: ${timesOf(standing)}`] : []),
		...(doubtful.length > 0 ? [`It is not certain whether ${timesOf(doubtful)} was booked`] : []),
	];
	return sentences.join('. ') || 'No visit was booked';
}

/** Gives what is wrong with the visits that cannot be booked. */
async function checkAll(
	visits: SeriesVisit[],
	outputs: Map<SeriesVisit, Output>,
): Promise<Failure | undefined> {
	const refusals: Array<{ number: number; failure: Failure }> = [];
	const checkHours = hoursCheck(visits);
	for (const [index, visit] of visits.entries()) {
		const outcome = await checkVisit(visit, checkHours);
		if (!(outcome instanceof Failure)) {
			if (outcome) outputs.set(visit, outcome);
			continue;
		}
		// Such a failure is not about one visit's time.
		const isGeneral = !isTurnedDown(outcome) || refusals[0]?.failure.message === outcome.message;
		if (isGeneral) return outcome;
		if (refusals.push({ number: index + 1, failure: outcome }) === REFUSALS_NAMED) break;
	}
	const named = refusals.map(({ number, failure }) => `Visit ${number}: ${failure.message}`);
	if (named.length === REFUSALS_NAMED) named.push('No later visit was checked');
	return refusals[0]?.failure.with({ message: named.join('. ') });
}

async function bookTheRest(
	visits: SeriesVisit[],
	outputs: Map<SeriesVisit, Output>,
): Promise<Failure | undefined> {
	for (const [index, visit] of visits.entries()) {
		const outcome = outputs.get(visit) ?? (await bookVisit(visit));
		if (outcome instanceof Failure) {
			return outcome.with({
				message: `The series stopped at visit ${index + 1}, on ${timesOf([visit])}: ${outcome.message}`,
				description: `${outcome.description} Then retry the execution, which books only the visits that are missing.`,
			});
		}
		outputs.set(visit, outcome);
	}
	return undefined;
}

async function bookVisits(series: Series, visits: SeriesVisit[]): Promise<Outcome[]> {
	series.api.retryPolicy.job?.expectWrites(visits.length);
	const outputs = new Map<SeriesVisit, Output>();
	const failure = (await checkAll(visits, outputs)) ?? (await bookTheRest(visits, outputs));
	if (failure) {
		for (const visit of visits) rehearseRemoval(visit, newVisitId(visit));
		return [failure.with({ message: `${failure.message}. ${whatStands(visits, outputs)}` })];
	}
	return visits.map((visit, index) => ({
		json: { ...outputs.get(visit)?.json, visit_number: index + 1 },
	}));
}

/** Another run may take a chosen time before any visit stands. The search then gives a later one. */
async function bookSeries(series: Series, parts: WriteParts): Promise<Outcome[]> {
	let visits = await visitsOf(series, parts);
	for (let choices = 1; ; choices++) {
		const outcomes = await bookVisits(series, visits);
		const [failure] = outcomes;
		const tried = parts.notes.start;
		const mayChooseAgain = series.settings.timing === 'nextFreeSlot' && !parts.mayBeStored;
		if (!(failure instanceof Failure && isTurnedDown(failure) && mayChooseAgain)) return outcomes;
		if (choices === MAX_CHOICES) return outcomes;
		visits = await visitsOf(series, parts);
		if (parts.notes.start === tried) return outcomes;
	}
}

export const createSeries = operation({
	endpoint: API.bookings.create,
	fields: seriesFields,
	check: checkSeries,
	run: async (call) => await writeSeveral(call, async (parts) => await bookSeries(call, parts)),
	simplify: simplifyBooking,
});
