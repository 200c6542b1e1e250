import { DAY_MS } from '../../shared/api/windows';
import { listOnce } from '../../shared/lookup/listing';
import { API } from '../../shared/model/api';
import type { Slot } from '../../shared/model/records/scheduling';
import type { Entry, Span } from '../../shared/verdicts/diary';
import { Diary, obstacleTo } from '../../shared/verdicts/diary';
import { DAYS_SEARCHED } from '../diary';
import { bookingEntries, spanOf } from './entries';
import { readSlots } from './freeSlots';
import type { GuardedCall } from './readDiary';
import { LONGEST_READING_MS, OWN_MARGIN_MS, readAgenda, readOwnBookings } from './readDiary';
import { rehearsalOf } from './rehearsal';

async function readOnce<T>(known: Map<string, T>, key: string, read: () => Promise<T>): Promise<T> {
	const value = known.get(key) ?? (await read());
	known.set(key, value);
	return value;
}

/**
 * For a job that tries many times for its visits. It reads each stretch of the weeks ahead once, so
 * it only proposes: each write is still checked under its locks.
 */
export class DiaryAhead {
	private readonly slotsRead = new Map<string, Map<number, Slot>>();
	private readonly diariesRead = new Map<string, Diary>();
	/** What the job has done since it read. */
	readonly changes: Diary;

	constructor(
		private readonly call: GuardedCall,
		private readonly from: number,
	) {
		this.changes = rehearsalOf(call) ?? new Diary();
	}

	/** The slots of the visit's clinician and variant, in order of time. */
	async *slots(visit: Entry): AsyncGenerator<Slot> {
		const end = this.from + DAYS_SEARCHED * DAY_MS;
		for (let time = this.from; time < end; time += LONGEST_READING_MS) {
			for (const [start, slot] of await this.slotsAround(visit, time))
				if (start >= Date.now() && start < end) yield slot;
		}
	}

	async slotAt(visit: Entry, start: number): Promise<Slot | undefined> {
		return (await this.slotsAround(visit, start)).get(start);
	}

	async cliniciansDiary({ clinicianId = '', start }: Entry): Promise<Diary> {
		return await this.diaryOf(
			clinicianId,
			start,
			async (stretch) => await readAgenda(this.call.api, clinicianId, stretch),
		);
	}

	/** The patient's visits and the rooms are read only once the clinician is known to be free. */
	async admits(visit: Entry): Promise<boolean> {
		if (obstacleTo(visit, await this.cliniciansDiary(visit))) return false;
		const { patientId, roomId, start, id } = visit;
		if (patientId && obstacleTo(visit, await this.patientsDiary(patientId, start))) return false;
		if (!roomId) return true;
		return [...(await this.roomsDiary(start)).during(roomId, visit)].every(
			(each) => each.id === id,
		);
	}

	/** The patient's visits that overlap the span, which may begin before the weeks ahead. */
	async *visitsOf(patientId: string, span: Span): AsyncGenerator<Entry> {
		const first = this.stretchAround(Math.min(span.start + OWN_MARGIN_MS, span.end));
		for (let time = first.start; time <= span.end; time += LONGEST_READING_MS)
			yield* (await this.patientsDiary(patientId, time)).during(patientId, span);
	}

	/** For when others have been seen to book meanwhile. */
	forget(): void {
		this.slotsRead.clear();
		this.diariesRead.clear();
	}

	private async patientsDiary(patientId: string, time: number): Promise<Diary> {
		return await this.diaryOf(patientId, time, async (stretch) =>
			(await readOwnBookings(this.call.api, patientId, stretch)).flatMap((booking) =>
				bookingEntries(booking),
			),
		);
	}

	/** The API has no diary of a room, so it takes every clinician's. */
	private async roomsDiary(time: number): Promise<Diary> {
		const { api } = this.call;
		return await this.diaryOf('rooms', time, async (stretch) => {
			const agendas: Entry[][] = [];
			for (const { id } of await listOnce(api, API.clinicians.list))
				agendas.push(await readAgenda(api, id, stretch));
			return agendas.flat();
		});
	}

	private stretchAround(time: number): Span {
		const start =
			this.from + Math.floor((time - this.from) / LONGEST_READING_MS) * LONGEST_READING_MS;
		return { start, end: start + LONGEST_READING_MS };
	}

	private async slotsAround(visit: Entry, time: number): Promise<Map<number, Slot>> {
		const stretch = this.stretchAround(time);
		const key = [visit.clinicianId, visit.variantIds, stretch.start].join();
		return await readOnce(this.slotsRead, key, async () => {
			const slots = await readSlots(this.call.api, visit, stretch);
			const byStart = slots.map((slot): [number, Slot] => [spanOf(slot).start, slot]);
			return new Map(byStart.filter(([start]) => start >= stretch.start && start < stretch.end));
		});
	}

	private async diaryOf(
		owner: string,
		time: number,
		read: (stretch: Span) => Promise<Entry[]>,
	): Promise<Diary> {
		const stretch = this.stretchAround(time);
		return await readOnce(
			this.diariesRead,
			[owner, stretch.start].join(),
			async () =>
				new Diary(this.call.settings.skipDiaryChecks ? [] : await read(stretch), this.changes),
		);
	}
}
