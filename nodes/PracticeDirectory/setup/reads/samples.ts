import type { IDataObject } from 'n8n-workflow';

import type { Sender } from '../../../shared/api/client';
import { Failure, settle } from '../../../shared/api/failure';
import { DAY_MS } from '../../../shared/api/windows';
import { API } from '../../../shared/model/api';
import type { ListEndpoint, PathIds } from '../../../shared/model/endpoint';
import { idNames } from '../../../shared/model/endpoint';
import { recordOf, stringOf } from '../../../shared/model/json';
import { asSent } from '../../../shared/model/shape';
import { timestamp } from '../../../shared/values/dates';
import { isRefusal, NoSource } from '../finding';

/** What a list cannot be read without. */
export interface Asking {
	ids?: PathIds;
	query?: IDataObject;
}

/** A list's first page as the API sent it, with any record that contradicts a filter. */
export interface Sample extends Asking {
	records: IDataObject[];
	isWhole: boolean;
	/** The practice has nothing with which to ask for it. */
	isUnasked?: true;
}

/** What a visit can be booked for. */
export type Offer = {
	service_id: string;
	service_variant_id: string;
	clinician_id: string;
	location_id?: string;
};

export const SAMPLE_SIZE = 25;
/** A patient's own lists are often empty, so a few patients are tried. */
const MAX_TRIES = 8;

/** Every list of the API, under a name such as "form responses". */
export const LISTS: Array<[name: string, endpoint: ListEndpoint]> = Object.entries(API).flatMap(
	([key, resource]): Array<[string, ListEndpoint]> =>
		'list' in resource ? [[key.replace(/[A-Z]/g, ' $&').toLowerCase(), resource.list]] : [],
);

/** The list whose records are needed to ask for another, where that is not the patients. */
const SOURCES = new Map<ListEndpoint, ListEndpoint>([
	[API.listMembers.list, API.lists.list],
	[API.slots.list, API.services.list],
	[API.agenda.list, API.clinicians.list],
]);

export const timeIn = (days: number): string => timestamp(Date.now() + days * DAY_MS);
export const dayIn = (days: number): string => timeIn(days).slice(0, 10);

export function idsOf(records: unknown[]): string[] {
	return [...new Set(records.flatMap((record) => stringOf(recordOf(record).id) ?? []))];
}

/** One small page of each list, read once for all the checks. */
export class Samples {
	private readonly pages = new Map<ListEndpoint, Promise<Sample>>();

	constructor(readonly api: Sender) {}

	async read(endpoint: ListEndpoint, asking: Asking, limit = SAMPLE_SIZE): Promise<Sample> {
		const query = { ...asking.query, ...(!endpoint.unpaged && { limit }) };
		const { body } = await this.api.send({ endpoint, ids: asking.ids, query });
		if (!body.data) throw new Failure('The list holds no records', '', { kind: 'malformed' });
		const records = body.data.map((record) => asSent(recordOf(record)));
		return { ids: asking.ids, query: asking.query, records, isWhole: !body.has_more };
	}

	async of(endpoint: ListEndpoint): Promise<Sample> {
		const page = this.pages.get(endpoint) ?? this.firstWithRecords(endpoint);
		this.pages.set(endpoint, page);
		return await page;
	}

	/** None, where the list cannot be read. */
	async recordsOf(endpoint: ListEndpoint): Promise<IDataObject[]> {
		const sample = await settle(async () => await this.of(endpoint));
		return sample instanceof Failure ? [] : sample.records;
	}

	/** Those with a visit come first, since they have the most on record. */
	async patientIds(): Promise<string[]> {
		const booked = (await this.recordsOf(API.bookings.list)).map(({ patient }) => patient);
		return idsOf([...booked, ...(await this.recordsOf(API.patients.list))]);
	}

	/** The variants that name their clinician come first. */
	async offers(): Promise<Offer[]> {
		const [anyone] = idsOf(await this.recordsOf(API.clinicians.list));
		const services = (await this.recordsOf(API.services.list)).flatMap(
			(record) => API.services.get.reply(record) ?? [],
		);
		return services
			.flatMap((service) => (service.service_variants ?? []).map((each) => ({ service, ...each })))
			.sort((a, b) => Number(!a.clinician_id) - Number(!b.clinician_id))
			.map(({ service, id, clinician_id, location_id }) => ({
				service_id: service.id,
				service_variant_id: id,
				clinician_id: clinician_id ?? anyone ?? '',
				...(location_id && { location_id }),
			}))
			.filter(({ clinician_id }) => clinician_id);
	}

	/** Unlike a practice that has no such records, this is no reason to wait for more. */
	private async needSource(source: ListEndpoint): Promise<void> {
		if (!((await settle(async () => await this.of(source))) instanceof Failure)) return;
		const [name] = LISTS.find(([, list]) => list === source) ?? [];
		throw new NoSource(`This check needs the practice's ${name}, which could not be read`, '');
	}

	private async askings(endpoint: ListEndpoint): Promise<Asking[]> {
		const week = { start_date: dayIn(0), end_date: dayIn(6) };
		const [idName] = idNames(endpoint);
		if (idName) {
			const ids =
				idName === 'list_id'
					? idsOf(await this.recordsOf(API.lists.list))
					: await this.patientIds();
			return ids.map((id) => ({ ids: { [idName]: id } }));
		}
		switch (endpoint) {
			case API.bookings.list:
				return [14, 3].map((days) => ({
					query: { start_time_from: timeIn(-days), start_time_to: timeIn(days) },
				}));
			case API.slots.list:
				return (await this.offers()).map(({ clinician_id, service_variant_id }) => ({
					query: { clinician_id, service_variant_id, ...week },
				}));
			case API.agenda.list:
				return idsOf(await this.recordsOf(API.clinicians.list)).map((id) => ({
					query: { 'clinician_ids[]': id, ...week },
				}));
			case API.formResponses.list:
				return (await this.patientIds()).map((patient_id) => ({ query: { patient_id } }));
			case API.organizations.list:
				// A search needs two letters, and every "Surgery" has these.
				return [{ query: { name: 'er' } }];
			default:
				return [{}];
		}
	}

	private async firstWithRecords(endpoint: ListEndpoint): Promise<Sample> {
		const askings = await this.askings(endpoint);
		if (askings.length === 0) await this.needSource(SOURCES.get(endpoint) ?? API.patients.list);
		let best: Sample | Failure | undefined;
		for (const asking of askings.slice(0, MAX_TRIES)) {
			const sample = await settle(async () => await this.read(endpoint, asking));
			if (sample instanceof Failure && !isRefusal(sample)) throw sample;
			if (!(sample instanceof Failure) && sample.records.length > 0) return sample;
			if (!best || best instanceof Failure) best = sample;
		}
		if (best instanceof Failure) throw best;
		return best ?? { records: [], isWhole: false, isUnasked: true };
	}
}
