import type { IDataObject } from 'n8n-workflow';

import { shortHash } from '../hashes';
import type { PolledRecord } from '../sources/source';
import { dayNumber, latest, timeOf } from '../time';
import type { Rule, Situation, Verdict } from './rule';
import { changedAt, isHistory } from './rule';

export interface Occurrence {
	/** When it happened. With NaN it has not. */
	at: number;
	/** Tells apart the times that it can happen to one record. */
	instance?: string | number;
	/**
	 * It is a state that goes on, and an edit moves `at`. So it is remembered for as long as it is
	 * seen, even where it is history.
	 */
	lasts?: true;
	/** The first reading noted all that were history, so any other counts, however old `at` is. */
	isNewIfUnknown?: true;
	/** It has not happened yet. When it does it counts, however old `at` is by then. */
	isAwaited?: boolean;
	/** The filters have one say, so that editing a record into them is no event. */
	isFilteredOnce?: true;
	/** The time that it is about. If that is not the one last emitted, it has happened again. */
	about?: number;
	details?: IDataObject;
}

/** `since` is when the trigger started. */
type When<R> = (record: R, now: number, since: number) => Occurrence | Occurrence[] | undefined;

const AWAITED = 'awaited';
/** Only the settings since an edit want it so far. It fires if those of its time come to. */
const DEFERRED = 'deferred';
const LEFT_OUT = 'left_out';

function judgeAwaited<R>(hash: string, { at }: Occurrence, situation: Situation): Verdict<R> {
	const before = situation.recall(hash);
	if (before && before.value !== AWAITED) return {};
	// A record that is not history fires without the note.
	const save = !before && isHistory(at, situation) ? 'later' : undefined;
	return { notes: [{ hash, time: situation.now, value: AWAITED }], save };
}

/** For an occurrence that is known already, and may be about another time than it last was. */
function judgeRepeat<R extends PolledRecord>(
	record: R,
	{ at, instance = '', about, lasts, details }: Occurrence & { about: number },
	{ now, recall }: Situation,
): Verdict<R> {
	const [hash, value] = [shortHash(record.id), String(about)];
	const [known, last] = [recall(shortHash(record.id, instance)), recall(hash)];
	// A state of version 1 knows only the day.
	const isMoved = last ? last.value !== value : !!known && !lasts && dayNumber(at) > known.day;
	const changes = (last?.changes ?? 0) + Number(isMoved);
	const identity = [record.id, instance, about, changes];
	return {
		hits: known && isMoved ? [{ record, at, identity, details }] : [],
		notes: [{ hash, time: Math.max(now, about), value, changes }],
	};
}

function judge<R extends PolledRecord>(
	record: R,
	occurrence: Occurrence,
	situation: Situation,
): Verdict<R>[] {
	const { at, instance = '', lasts, about, details } = occurrence;
	const { now, floor, isFirstPoll, isWanted } = situation;
	const identity = [record.id, instance];
	const hash = shortHash(...identity);
	if (occurrence.isAwaited) return [judgeAwaited(hash, occurrence, situation)];

	const before = situation.recall(hash);
	const wasAwaited = before?.value === AWAITED;
	if (Number.isNaN(at) || (at < floor && !lasts && !wasAwaited)) return [];

	const time = Math.max(lasts || wasAwaited ? now : at, about ?? 0);
	if (!isWanted) {
		const isSettled = occurrence.isFilteredOnce && (!before || wasAwaited);
		return isSettled ? [{ notes: [{ hash, time, value: LEFT_OUT }] }] : [];
	}

	const notes = [{ hash, time }];
	const repeat =
		about === undefined ? [] : [judgeRepeat(record, { ...occurrence, about }, situation)];
	if (before?.value === LEFT_OUT) return [{ notes, save: 'now' }];
	const isDeferred = before?.value === DEFERRED && at >= floor;
	if (before && !wasAwaited && !isDeferred) return [{ notes }, ...repeat];
	const isNew = wasAwaited || (occurrence.isNewIfUnknown && situation.hasBaseline);
	if (!isNew && (isHistory(at, situation) || (lasts && isFirstPoll))) {
		return [{ notes, save: 'now' }, ...repeat];
	}
	const hitAt = wasAwaited ? latest(at, changedAt(record, situation)) : at;
	const canWait = occurrence.isAwaited === false && !occurrence.isFilteredOnce;
	const deferral = canWait ? { hash, time, value: DEFERRED } : undefined;
	return [{ notes, hits: [{ record, at: hitAt, identity, details, deferral }] }, ...repeat];
}

/** An event that the record itself shows, with its time. */
export function happens<R extends PolledRecord>(when: When<R>): Rule<R> {
	const occurrences = (record: R, now: number, since = now): Occurrence[] =>
		[when(record, now, since) ?? []].flat();
	return {
		judge(record, situation) {
			const verdicts = occurrences(record, situation.now, situation.since).flatMap((occurrence) =>
				judge(record, occurrence, situation),
			);
			return {
				hits: verdicts.flatMap(({ hits = [] }) => hits),
				notes: verdicts.flatMap(({ notes = [] }) => notes),
				save: verdicts.find(({ save }) => save)?.save,
			};
		},
		example(record, now) {
			const last = occurrences(record, now).findLast(({ at, isAwaited }) => !isAwaited && at);
			return last && { record, at: last.at, details: last.details };
		},
	};
}

export function created<R extends PolledRecord>(): Rule<R> {
	return happens(({ created_at }) => ({ at: timeOf(created_at), isFilteredOnce: true }));
}
