import type { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import { checkAfter, checkNotBefore } from '../shared/actions/checks';
import { operation } from '../shared/actions/operation';
import type { ApiClient } from '../shared/api/client';
import { Failure, settle } from '../shared/api/failure';
import { readLists } from '../shared/api/pages';
import type { Window } from '../shared/api/windows';
import { dayWindows } from '../shared/api/windows';
import { filters, paging } from '../shared/fields/common';
import { fields } from '../shared/fields/field';
import { clinicianId, locationId, serviceId, serviceVariantId } from '../shared/fields/locators';
import { rangeEnd, rangeStart } from '../shared/fields/ranges';
import type { ValuesOf } from '../shared/fields/valueTypes';
import { listOnce } from '../shared/lookup/listing';
import type { Offer } from '../shared/lookup/variants';
import { fits, offersOf } from '../shared/lookup/variants';
import { API } from '../shared/model/api';
import { nameOf } from '../shared/model/people';
import type { Slot } from '../shared/model/records/scheduling';
import { parseClockTime } from '../shared/values/clockTimes';
import { timestamp } from '../shared/values/dates';
import { parseList } from '../shared/values/text';
import { atClinic, clinicDate, DAYS_SEARCHED, epochMs, withLondonTimes } from './diary';
import { minimumNotice, notBookableOnline, onlyBookableOnline, soonestStart } from './portalRules';
import { parseWeekday, weekdays } from './weekdays';

const [returnAll, limit] = paging;

const findFields = fields(
	{ ...serviceId, description: 'Searches all of its variants. Give this, a variant, or both.' },
	{ ...serviceVariantId, displayName: 'Service Variant (Optional)' },
	returnAll,
	{ ...limit, wire: { ...limit.wire, blankIsDefault: true } },
	{
		displayName: 'Fail Unless Found',
		name: 'failUnlessFound',
		type: 'boolean',
		default: false,
		description: 'Whether it is an error when no slot is free. Otherwise the node outputs nothing.',
		wire: { local: true, blankIsDefault: true },
	},
	filters(
		clinicianId,
		locationId,
		{
			displayName: 'Not Before',
			name: 'notBefore',
			type: 'dateTime',
			default: '',
			description: 'The earliest start, in London time. The search covers 180 days from then.',
			wire: { expand: rangeStart('not_before', 'notAfter') },
		},
		{
			displayName: 'Not After',
			name: 'notAfter',
			type: 'dateTime',
			default: '',
			description: 'The latest start. A day with no time includes that whole day.',
			wire: { expand: rangeEnd('not_after', 'notBefore') },
		},
		{
			displayName: 'Earliest Time of Day',
			name: 'earliestTime',
			type: 'string',
			default: '',
			placeholder: 'e.g. 09:30',
			description: 'The visit starts no earlier than this, in London time',
			wire: { parse: parseClockTime },
		},
		{
			displayName: 'Latest Time of Day',
			name: 'latestTime',
			type: 'string',
			default: '',
			placeholder: 'e.g. 5pm',
			description: 'The visit ends no later than this, in London time',
			wire: { parse: parseClockTime },
		},
		minimumNotice,
		onlyBookableOnline,
		{
			displayName: 'Only Different Times',
			name: 'onlyDifferentTimes',
			type: 'boolean',
			default: true,
			description:
				'Whether to give each start time once, although several clinicians are free then',
			wire: { neverBlank: true },
		},
		{
			displayName: 'Weekdays',
			name: 'weekdays',
			type: 'multiOptions',
			options: weekdays,
			default: [],
			wire: { parse: (days: unknown) => parseList(days, parseWeekday) },
		},
	),
);

type Wish = ValuesOf<typeof findFields>;

/** One clinician's slots for one variant, which is the most that the API lists at once. */
interface Diary extends Offer {
	clinician_id: string;
}

function checkWish(wish: Wish): void {
	if (!wish.service_id && !wish.service_variant_id) {
		throw new Failure("'Service' is empty", "Give it a value, or give a 'Service Variant'.");
	}
	checkNotBefore(wish, ['not_before', 'Not Before'], ['not_after', 'Not After']);
	checkAfter(
		wish,
		['earliest_time', 'Earliest Time of Day'],
		['latest_time', 'Latest Time of Day'],
	);
}

async function diariesFor(api: ApiClient, wish: Wish): Promise<Diary[]> {
	const narrowing = {
		serviceId: wish.service_id,
		clinicianId: wish.clinician_id,
		locationId: wish.location_id,
	};
	const offers = (await listOnce(api, API.services.list))
		.flatMap(offersOf)
		.filter(
			(offer) => fits(offer, narrowing) && offer.id === (wish.service_variant_id ?? offer.id),
		);
	if (offers.length === 0) {
		throw new Failure(
			'No variant fits the chosen service, variant, clinician and location together',
			'Check each of them, or remove a filter.',
		);
	}
	const everyone = (await listOnce(api, API.clinicians.list)).map(({ id }) => id);
	return offers.flatMap((offer) => {
		const own = offer.variant.clinician_id ?? wish.clinician_id;
		return (own ? [own] : everyone).map((clinician_id) => ({ ...offer, clinician_id }));
	});
}

async function slotsIn(
	api: ApiClient,
	diary: Diary,
	[start_date, end_date]: Window,
	wish: Wish,
): Promise<Slot[]> {
	const query = {
		clinician_id: diary.clinician_id,
		service_variant_id: diary.id,
		start_date,
		end_date,
	};
	const slots = await settle(
		async () => await readLists(api, [{ endpoint: API.slots.list, query }]),
	);
	if (!(slots instanceof Failure)) return slots;
	// Where everyone is asked, the API may refuse for a clinician who does not offer the variant.
	const isEveryoneAsked = !diary.variant.clinician_id && !wish.clinician_id;
	if (isEveryoneAsked && (slots.status === 404 || slots.status === 422)) return [];
	throw slots;
}

/** `HH:MM:SS`, which sorts as text. */
function clockTime(moment: DateTime): string {
	return moment.toISOTime()?.slice(0, 8) ?? '';
}

function suits(slot: Slot, wish: Wish, earliest: string): boolean {
	const { not_after, earliest_time = '', latest_time, location_id, weekdays: days } = wish;
	const startMs = epochMs(slot.start_time);
	if (!(startMs >= epochMs(earliest)) || (not_after && startMs > epochMs(not_after))) return false;
	if (location_id && slot.location_id !== location_id) return false;

	const start = atClinic(slot.start_time);
	if (days?.includes(start.weekday) === false || clockTime(start) < earliest_time) return false;
	if (!latest_time) return true;
	const end = atClinic(slot.end_time ?? slot.start_time);
	return end.day === start.day && clockTime(end) <= latest_time;
}

interface Found {
	slot: Slot;
	diary: Diary;
}

/** Every diary is read for the same days before any slot is taken, so the result is in order of time. */
async function firstSlots(
	api: ApiClient,
	diaries: Diary[],
	wish: Wish,
	most: number,
): Promise<Found[]> {
	const soonest = timestamp(soonestStart(wish.minimum_notice_hours));
	const earliest = wish.not_before && wish.not_before > soonest ? wish.not_before : soonest;
	const horizon = clinicDate(earliest, DAYS_SEARCHED - 1);
	const lastDay =
		wish.not_after && clinicDate(wish.not_after) < horizon ? clinicDate(wish.not_after) : horizon;

	const found: Found[] = [];
	for (const days of dayWindows(clinicDate(earliest), lastDay, API.slots.list.windowDays)) {
		for (const diary of diaries) {
			const suitable: Slot[] = [];
			const slots = await slotsIn(api, diary, days, wish);
			// Zones are slow, so no more slots are judged than could be needed.
			for (const slot of slots.sort(byStart)) {
				const location_id = slot.location_id ?? diary.variant.location_id;
				if (suits({ ...slot, location_id }, wish, earliest)) suitable.push(slot);
				if (suitable.length === most) break;
			}
			found.push(...suitable.map((slot) => ({ slot, diary })));
		}
		if (inOrder(found, wish).length >= most) break;
	}
	return inOrder(found, wish).slice(0, most);
}

function inOrder(found: Found[], { only_different_times }: Wish): Found[] {
	const sorted = found.sort((a, b) => byStart(a.slot, b.slot));
	const isNewTime = ({ slot }: Found, index: number): boolean =>
		epochMs(slot.start_time) !== epochMs(sorted[index - 1]?.slot.start_time);
	return only_different_times ? sorted.filter(isNewTime) : sorted;
}

function byStart(a: Slot, b: Slot): number {
	return epochMs(a.start_time) - epochMs(b.start_time);
}

async function described(api: ApiClient, { slot, diary }: Found): Promise<IDataObject> {
	const { service, variant, clinician_id } = diary;
	const location_id = slot.location_id ?? variant.location_id ?? null;
	const clinicians = await listOnce(api, API.clinicians.list);
	const locations = location_id ? await listOnce(api, API.locations.list) : [];
	return {
		...withLondonTimes(slot),
		clinician_id,
		clinician_name: nameOf(clinicians.find(({ id }) => id === clinician_id)),
		service_id: service.id,
		service_name: nameOf(service),
		service_variant_id: variant.id,
		service_variant_name: variant.description ?? null,
		location_id,
		location_name: nameOf(locations.find(({ id }) => id === location_id)),
	};
}

export const findSlots = operation({
	endpoint: API.slots.list,
	fields: findFields,
	check: checkWish,
	async run({ api, values, settings }) {
		const diaries = await diariesFor(api, values);
		const isBarred =
			values.only_bookable_online && !diaries.some(({ service }) => service.is_bookable_online);
		const most = settings.returnAll ? Infinity : (settings.limit ?? limit.default);
		const found = isBarred ? [] : await firstSlots(api, diaries, values, most);
		if (found.length === 0 && settings.failUnlessFound) {
			throw isBarred
				? notBookableOnline()
				: new Failure('No free slot was found', 'Try other days or hours, or another clinician.');
		}
		return await Promise.all(found.map(async (each) => ({ json: await described(api, each) })));
	},
});
