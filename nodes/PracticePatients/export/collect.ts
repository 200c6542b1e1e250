import type { IBinaryData, IDataObject } from 'n8n-workflow';

import { fetchFile } from '../../shared/actions/downloads';
import { Failure, settle } from '../../shared/api/failure';
import type { Call } from '../../shared/jobs/call';
import { recordNames } from '../../shared/lookup/recordNames';
import { idNames } from '../../shared/model/endpoint';
import { stringOf } from '../../shared/model/json';
import { file } from '../../shared/model/records/documents';
import type { Patient } from '../../shared/model/records/people';
import { asSent } from '../../shared/model/shape';
import { londonTime } from '../../shared/values/dates';
import { filePath } from './fileNames';
import type { Kind } from './kinds';
import { KINDS } from './kinds';
import { fileHolders, withoutLinks } from './links';
import { countOtherRecords } from './otherRecords';

export interface Section {
	key: string;
	title: string;
	/** Oldest first. */
	records: IDataObject[];
	/** Something of this kind is missing. */
	hasGaps: boolean;
}

// A type alias, since only that fits n8n's `IDataObject`.
export type Gap = { what: string; why: string };

export function dateOf(record: IDataObject): string {
	const { start_time, recall_due_date, supply_date, paid_at, completed_at, created_at } = record;
	return (
		stringOf(
			start_time ?? recall_due_date ?? supply_date ?? paid_at ?? completed_at ?? created_at,
		) ?? ''
	);
}

async function attempt<T>(work: () => Promise<T>): Promise<T | Failure> {
	const result = await settle(work);
	if (result instanceof Failure && ['canceled', 'bug'].includes(result.kind)) throw result;
	return result;
}

/** All that can be read of one patient. What cannot be read becomes a gap, and stops nothing else. */
export class Collection {
	readonly sections: Section[] = [];
	readonly gaps: Gap[] = [];
	/** By their paths in the zip. Each is stored whole first, so that a download can start again. */
	readonly files = new Map<string, IBinaryData>();

	private constructor(private readonly call: Call<object>) {}

	static async of(call: Call<object>, patient: Patient): Promise<Collection> {
		const collection = new Collection(call);
		for (const kind of KINDS) await collection.addSection(kind, patient);
		await collection.noteOtherRecords(patient);
		return collection;
	}

	private async noteOtherRecords(patient: Patient): Promise<void> {
		const count = await attempt(async () => await countOtherRecords(this.call.api, patient));
		if (count === 0) return;
		const why =
			count instanceof Failure
				? `They could not be looked for: ${count.message}.`
				: `The practice has ${count} more with the same or similar details. Each that is this patient's needs an export of its own.`;
		this.gaps.push({ what: 'Other patient records', why });
	}

	private async addSection(kind: Kind, patient: Patient): Promise<void> {
		const { key, title } = kind;
		const earlierGaps = this.gaps.length;
		const withhold = (why: string): number => this.gaps.push({ what: title, why });
		const read = await attempt(
			async () => await kind.read({ api: this.call.api, patient, withhold }),
		);
		if (read instanceof Failure) withhold(`${read.message}.`);
		const found = read instanceof Failure ? [] : read.map(asSent);
		const records: IDataObject[] = [];
		for (const record of found.sort((one, other) => dateOf(one).localeCompare(dateOf(other))))
			records.push(await this.exported(kind, record));
		this.sections.push({ key, title, records, hasGaps: this.gaps.length > earlierGaps });
	}

	private async exported(kind: Kind, record: IDataObject): Promise<IDataObject> {
		const paths = new Map<object, string>();
		for (const holder of fileHolders(record)) {
			const stored = await this.download(kind, record, holder);
			if (stored instanceof Failure) {
				const name = stringOf(holder.filename ?? record.title) ?? 'a file';
				const what = [`${kind.title}: ${name}`, londonTime(record.created_at)].filter(Boolean);
				this.gaps.push({ what: what.join(', '), why: `${stored.message}.` });
				continue;
			}
			const name = stringOf(holder.filename) ?? stored.fileName ?? '';
			const path = filePath(kind.key, this.files.size + 1, name);
			this.files.set(path, stored);
			paths.set(holder, path);
		}
		const copy = withoutLinks(record, paths) as IDataObject;
		const clinicianId = !copy.clinician && stringOf(copy.clinician_id);
		const name =
			clinicianId && (await recordNames(this.call.api).name('clinician_id', clinicianId));
		return name ? { ...copy, clinician_name: name } : copy;
	}

	/** A link may expire while earlier files download, and a scan may finish, so it asks once more. */
	private async download(
		{ get }: Kind,
		record: IDataObject,
		holder: IDataObject,
	): Promise<IBinaryData | Failure> {
		const { call } = this;
		const fetch = async (from: unknown): Promise<IBinaryData> =>
			await fetchFile(call, file(from) ?? { id: '' });
		const first = await attempt(async () => await fetch(holder));
		const id = stringOf(record.id);
		if (!(first instanceof Failure) || first.kind !== 'refused' || !get || !id) return first;
		return await attempt(async () => {
			const ids = Object.fromEntries(idNames(get).map((name) => [name, id]));
			const { body } = await call.api.send({ endpoint: get, ids });
			const again = fileHolders(asSent(body)).find((each) => each.id && each.id === holder.id);
			return again ? await fetch(again) : first;
		});
	}
}
