import { randomBytes } from 'node:crypto';
import type { Settings } from '../options';
import { seedIds, type SeedIds } from '../seed/ids';
import { sortable, SortedMap } from '../store/sortedMap';
import { createTables, type TableName, type Tables } from '../store/tables';

export interface SentEmail {
	kind: 'booking_created' | 'booking_changed' | 'booking_canceled' | 'form_sent' | 'record_shared';
	patient_id: string;
	to: string | null;
	/** The booking, form response, letter or test result that the email is about. */
	record_id: string;
	at: number;
}

export interface StoredFile {
	filename: string;
	bytes: Buffer;
	/** Makes it a generated file: `bytes`, repeated up to this length as it is served. */
	size?: number;
	/** When its malware scan ends. */
	cleanAt: number;
}

const REFERENCES: Record<string, TableName> = {
	alternative_payor_id: 'alternativePayors',
	assignee_id: 'staffMembers',
	booking_id: 'bookings',
	clinician_id: 'clinicians',
	digital_form_id: 'forms',
	insurance_company_id: 'insuranceCompanies',
	list_id: 'lists',
	location_id: 'locations',
	organization_id: 'organizations',
	patient_id: 'patients',
	payor_id: 'payors',
	service_id: 'services',
	service_variant_id: 'serviceVariants',
	service_variant_ids: 'serviceVariants',
};

/** Everything the practice knows, and its clock. */
export class Practice {
	readonly data: Tables;
	readonly ids: SeedIds;
	readonly sentEmails: SentEmail[] = [];
	/** By the id of the letter, result, attachment or report that holds the file. */
	readonly storedFiles = new Map<string, StoredFile>();
	/** The id of each attachment's lead. */
	readonly attachmentOwners = new Map<string, string>();
	readonly signingKey = randomBytes(16);
	readonly origins = { api: '', files: '' };
	private readonly jobs = new SortedMap<() => void>();
	private jobCount = 0;
	private jobTime: number | undefined;

	constructor(readonly settings: Settings) {
		this.data = createTables(this.now, settings.quirks.listOrder);
		this.ids = seedIds(settings.idSalt);
	}

	readonly now = (): number => this.jobTime ?? Date.now() + this.settings.clockOffsetMs;

	/** Background work uses no timer: it is done when someone next looks, as of its due time. */
	later(delayMs: number, job: () => void): void {
		this.jobs.add(sortable(Math.floor(this.now() + delayMs)) + sortable(this.jobCount++), job);
	}

	catchUp(): void {
		for (let next = this.jobs.first(); next; next = this.jobs.first()) {
			const [key, job] = next;
			const dueAt = Number(key.slice(0, key.length / 2));
			if (dueAt > this.now()) return;
			this.jobs.delete(key);
			this.jobTime = dueAt;
			try {
				job();
			} finally {
				this.jobTime = undefined;
			}
		}
	}

	/** Answers 404 for any id in `value`, at any depth, that names no record. */
	checkReferences(value: object, prefix = ''): void {
		for (const [field, content] of Object.entries(value) as [string, unknown][]) {
			const table = REFERENCES[field];
			const items: unknown[] = Array.isArray(content) ? content : [content];
			items.forEach((item, position) => {
				const param = prefix + field + (items === content ? `[${position}]` : '');
				if (table && typeof item === 'string') this.data[table].need(item, param);
				else if (item && typeof item === 'object') this.checkReferences(item, `${param}.`);
			});
		}
	}

	email(kind: SentEmail['kind'], record: { id: string; patient_id: string | null }): void {
		const patient = this.data.patients.get(record.patient_id);
		if (!patient) return;
		const { id: patient_id, email: to } = patient;
		this.sentEmails.push({ kind, patient_id, to, record_id: record.id, at: this.now() });
		this.data.transmissions.insert({
			patient_id,
			transmission_type: 'email',
			subject: kind.replace('_', ' '),
			status: to ? 'delivered' : 'failed',
		});
	}
}
