import type { Sender } from '../api/client';
import { Failure, settle } from '../api/failure';
import { readLists, readPage } from '../api/pages';
import { perRun } from '../api/perRun';
import { API } from '../model/api';
import type { Endpoint, ListEndpoint, PathIds } from '../model/endpoint';
import { idNames, pathTo } from '../model/endpoint';
import { ownerIds } from '../model/owners';
import { nameOf } from '../model/people';
import type { Named } from '../model/records/common';
import type { Person } from '../model/records/people';
import { londonTime, writtenDay } from '../values/dates';
import { isStandInId } from '../values/standIns';
import { listUntilRead } from './listing';
import { fullName, readOffers } from './variants';

// From an id to its record and to what people call it, for texts that can do without either.

type Stored = Named & { id: string };
type Name = string | null | undefined;

/** The ways to find the record. */
interface Kind<R = Stored> {
	get?: Endpoint<R>;
	/** Holds every record of the kind. It serves where there is no `get`, or the API may lack it. */
	list?: ListEndpoint<R>;
	all?: (api: Sender) => Promise<R[]>;
	name?(record: R, names: RecordNames): Name | Promise<Name>;
}

function kind<R extends Stored>(declared: Kind<R>): Kind {
	return declared;
}

function listed(endpoint: ListEndpoint<Stored>): Kind {
	return { all: async (api) => await listUntilRead(api, endpoint) };
}

function joined(separator: string, ...parts: Name[]): string {
	return parts.filter(Boolean).join(separator);
}

/** The date of birth tells namesakes apart. */
function personName(person: Person): Name {
	const [name, born] = [nameOf(person), writtenDay(person.date_of_birth)];
	return name && born ? `${name} (born ${born})` : name;
}

/** By the key under which a request names the record. */
const KINDS: Record<string, Kind | undefined> = {
	alternative_payor_id: { get: API.alternativePayors.get },
	assignee_id: listed(API.staffMembers.list),
	booking_id: kind({
		get: API.bookings.get,
		name: ({ service, patient, start_time, recall_due_date }) =>
			joined(
				', ',
				joined(' for ', nameOf(service), patient && personName(patient)),
				londonTime(start_time) ?? (recall_due_date && `recall due ${writtenDay(recall_due_date)}`),
			),
	}),
	clinician_id: listed(API.clinicians.list),
	connection_id: kind({ get: API.connections.get, name: (each) => nameOf(each.organization) }),
	digital_form_id: { get: API.forms.get },
	insurance_company_id: { get: API.insuranceCompanies.get },
	lead_id: kind({ get: API.leads.get, list: API.leads.list, name: personName }),
	list_id: { get: API.lists.get },
	list_member_id: kind({
		list: API.listMembers.list,
		async name(member, names) {
			const [id] = ownerIds(member, 'patient');
			return (
				personName({ ...member, ...member.patient }) ?? (id && (await names.name('patient_id', id)))
			);
		},
	}),
	location_id: listed(API.locations.list),
	note_id: { get: API.notes.get },
	// Other organizations can only be searched for.
	organization_id: {
		all: async (api) => [(await api.send({ endpoint: API.organizations.own })).body],
	},
	patient_id: kind({ get: API.patients.get, name: personName }),
	payor_id: kind({
		get: API.payors.get,
		list: API.payors.list,
		name: (payor) => payor.formatted_payor_name ?? nameOf(payor),
	}),
	service_id: listed(API.services.list),
	service_variant_id: {
		all: async (api) =>
			(await readOffers(api)).map((offer) => ({ id: offer.id, name: fullName(offer) })),
	},
	stage_id: {
		all: async (api) =>
			(await listUntilRead(api, API.leadPipelines.list)).flatMap(({ stages }) => stages ?? []),
	},
};

/** An endpoint that the API may lack would answer 404 for every record. */
function isSurelyThere({ grade, mayBeAbsent }: Endpoint): boolean {
	return grade !== 'inferred' && !mayBeAbsent;
}

async function unlessNotFound<T>(read: () => Promise<T>): Promise<T | undefined> {
	const result = await settle(read);
	if (!(result instanceof Failure)) return result;
	if (result.status !== 404) throw result;
	return undefined;
}

/** Reads each record once. A read that fails gives nothing, and is not tried for the next id. */
export class RecordNames {
	private readonly records = new Map<string, Stored | undefined>();
	private readonly missing = new Set<string>();
	/** For each list that was asked for, whether a record that it lacks does not exist. */
	private readonly listsRead = new Map<string, boolean>();
	private readonly refusedKeys = new Set<string>();
	private readonly expectedPatients = new Set<string>();
	private isApiDown = false;

	constructor(private readonly api: Sender) {}

	/** Patients that are known to be needed are read many at a time. */
	expectPatient(id: unknown): void {
		if (typeof id === 'string' && !this.records.has(`patient_id ${id}`))
			this.expectedPatients.add(id);
	}

	/** `ids` are those of the records that it may belong to. */
	async record(key: string, id: string, ids: PathIds = {}): Promise<Stored | undefined> {
		const place = `${key} ${id}`;
		if (!this.records.has(place) && !this.refusedKeys.has(key) && !this.isApiDown) {
			const failure = await settle(async () => await this.read(key, id, ids));
			if (failure instanceof Failure) this.note(key, failure);
			if (!this.records.has(place)) this.records.set(place, undefined);
		}
		return this.records.get(place);
	}

	/** Whether a record that was asked for surely does not exist, and was not merely unreadable. */
	isMissing(key: string, id: string): boolean {
		return this.missing.has(`${key} ${id}`);
	}

	/** `embedded` is the record as another one holds it, which serves if it cannot be read. */
	async name(key: string, id: string, ids?: PathIds, embedded?: Stored): Promise<Name> {
		const record = (await this.record(key, id, ids)) ?? embedded;
		return record && (KINDS[key]?.name ?? nameOf)(record, this);
	}

	private async read(key: string, id: string, ids: PathIds): Promise<void> {
		const { api } = this;
		const { get, list, all } = KINDS[key] ?? {};
		const place = `${key} ${id}`;
		if (all && !this.listsRead.has(key)) {
			this.listsRead.set(key, false);
			this.keep(key, await all(api));
		}
		if (key === 'patient_id') await this.readExpectedPatients(id);
		if (this.records.has(place)) return;

		const own = { ...ids, [(get && idNames(get).at(-1)) ?? key]: id };
		if (![get, list].every((each) => !each || idNames(each).every((name) => name in own))) return;
		if (get) {
			const reply = await unlessNotFound(async () => await api.send({ endpoint: get, ids: own }));
			if (reply) this.records.set(place, reply.body);
			else if (isSurelyThere(get)) this.missing.add(place);
			if (reply) return;
		}
		if (!list || isStandInId(id)) return;
		const path = pathTo(list, ids);
		if (!this.listsRead.has(path)) {
			const found = await unlessNotFound(
				async () => await readLists(api, [{ endpoint: list, ids }]),
			);
			this.listsRead.set(path, found !== undefined || isSurelyThere(list));
			this.keep(key, found ?? []);
		}
		if (this.listsRead.get(path) && !this.records.has(place)) this.missing.add(place);
	}

	/** The list lacks patients who have left, so a patient may still have to be read alone. */
	private async readExpectedPatients(id: string): Promise<void> {
		const endpoint = API.patients.list;
		if (!this.expectedPatients.delete(id) || this.expectedPatients.size === 0) return;
		const wanted = [id];
		for (const next of this.expectedPatients) {
			if (wanted.length === endpoint.maxIds) break;
			this.expectedPatients.delete(next);
			wanted.push(next);
		}
		const query = { 'ids[]': wanted };
		const page = await settle(async () => await readPage(this.api, { endpoint, query }));
		if (page instanceof Failure) this.expectedPatients.clear();
		else this.keep('patient_id', page.records);
	}

	private keep(key: string, records: Stored[]): void {
		for (const record of records) this.records.set(`${key} ${record.id}`, record);
	}

	private note(key: string, failure: Failure): void {
		if (failure.kind === 'canceled' || failure.kind === 'bug') throw failure;
		if (failure.kind !== 'refused') this.isApiDown = true;
		else if (failure.status !== 404) this.refusedKeys.add(key);
	}
}

/** A node run's items share what is read. */
export const recordNames = perRun((api) => new RecordNames(api));
