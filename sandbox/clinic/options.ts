import type { Mail } from '../mail';

export type ListOrder = 'oldestFirst' | 'newestFirst' | 'none';

/** `nameAndBirth` falls back on the name and email when no date of birth is given. */
export type PatientMatching = 'nameAndBirth' | 'name' | 'email' | 'never';

/** Ways in which the real service may behave, since its specification does not rule them out. */
export interface Quirks {
	/** Query parameters that lists accept and then ignore. */
	ignoreFilters: string[];
	/** Whether `next_cursor` is still set when `has_more` is false. */
	cursorOnLastPage: boolean;
	/** Whether a 4xx answer is stored under its idempotency key and replayed. */
	rememberRefusals: boolean;
	/** The order of the lists that have no specified one. */
	listOrder: ListOrder;
	/** The most records a page holds, whatever `limit` asks for. */
	maxPageSize: number;
	/** How old a cursor may be before it gets 400. */
	cursorLifetimeMs: number;
	/** How long an idempotency key is remembered. */
	forgetsKeysAfterMs: number;
	/** Whether a booking takes no clinician, place or length from its variant. */
	ignoresVariant: boolean;
	/** Whether a booking whose start moves keeps its end, even one before the new start. */
	keepsOldEnd: boolean;
	/** Whether a clinician can be booked twice for one time. */
	acceptsClashes: boolean;
	/** Whether a booking's stored `notify_patient` governs its change and cancellation emails. */
	storesNotifyPatient: boolean;
	/** Whether the content of a task or note is plain text, not HTML. */
	plainTextTasks: boolean;
	/** What makes Create Patient answer with an existing patient. */
	patientMatching: PatientMatching;
	/** Whether the endpoints of the API's later revision answer 404. */
	lacksLaterRevision: boolean;
	/** The first word of the request-id header. */
	requestIdPrefix: string;
	/** Other names for fields of replies, such as `{ 'booking.start_time': 'starts_at' }`. */
	renamedFields: Record<string, string>;
	/** Fields of replies that come as text, such as `invoice.total`. */
	fieldsAsText: string[];
	/** Fields of request bodies that are accepted and not stored. */
	droppedFields: string[];
	/** Whether an update leaves a field as it is when it is sent null. */
	ignoresNull: boolean;
	/** Whether a letter is shared with its patient, whatever the request says. */
	sharesLetters: boolean;
	/** Whether an idempotency key is known only to the token that sent it. */
	keysBelongToToken: boolean;
	/** The most days that bookings, slots and agendas are listed for, if fewer than reported. */
	longestWindowDays: number;
	/** Whether bookings are listed by `listOrder`, and not by their start. */
	unorderedBookings: boolean;
	/** Whether the page after a cursor leaves out its first record. */
	skipsAfterCursor: boolean;
}

/** An API that helps with a booking. By default it gives the least help that the specification allows. */
export const KIND = {
	ignoresVariant: false,
	keepsOldEnd: false,
	acceptsClashes: false,
	storesNotifyPatient: false,
} satisfies Partial<Quirks>;

export interface Settings {
	port: number;
	rateLimits: boolean;
	clockOffsetMs: number;
	importMs: number;
	scanMs: number;
	reportMs: number;
	tokenLifetimeS: number;
	/** Whether to seed only the practice itself, with no patients or leads. */
	empty: boolean;
	/** Gives every seeded record another id, as a second practice would have. */
	idSalt: string;
	/** A mail catcher's messages, for the page to show. */
	caughtMail: readonly Mail[];
	/** Where the page's callers reach the templates' webhooks, and their login. */
	webhooks?: { url: string; user: string; password: string };
	client?: { id: string; secret: string };
	quirks: Quirks;
}

export type ClinicOptions = Partial<Omit<Settings, 'quirks'>> & { quirks?: Partial<Quirks> };

export function withDefaults({ quirks = {}, ...options }: ClinicOptions): Settings {
	return {
		port: options.port ?? 0,
		rateLimits: options.rateLimits ?? true,
		clockOffsetMs: options.clockOffsetMs ?? 0,
		importMs: options.importMs ?? 2000,
		scanMs: options.scanMs ?? 2000,
		reportMs: options.reportMs ?? 2000,
		tokenLifetimeS: options.tokenLifetimeS ?? 3600,
		empty: options.empty ?? false,
		idSalt: options.idSalt ?? '',
		caughtMail: options.caughtMail ?? [],
		webhooks: options.webhooks,
		client: options.client,
		quirks: {
			ignoreFilters: quirks.ignoreFilters ?? [],
			cursorOnLastPage: quirks.cursorOnLastPage ?? false,
			rememberRefusals: quirks.rememberRefusals ?? false,
			listOrder: quirks.listOrder ?? 'none',
			maxPageSize: quirks.maxPageSize ?? 100,
			cursorLifetimeMs: quirks.cursorLifetimeMs ?? Infinity,
			forgetsKeysAfterMs: quirks.forgetsKeysAfterMs ?? Infinity,
			ignoresVariant: quirks.ignoresVariant ?? true,
			keepsOldEnd: quirks.keepsOldEnd ?? true,
			acceptsClashes: quirks.acceptsClashes ?? true,
			storesNotifyPatient: quirks.storesNotifyPatient ?? true,
			plainTextTasks: quirks.plainTextTasks ?? false,
			patientMatching: quirks.patientMatching ?? 'nameAndBirth',
			lacksLaterRevision: quirks.lacksLaterRevision ?? false,
			requestIdPrefix: quirks.requestIdPrefix ?? 'Service',
			renamedFields: quirks.renamedFields ?? {},
			fieldsAsText: quirks.fieldsAsText ?? [],
			droppedFields: quirks.droppedFields ?? [],
			ignoresNull: quirks.ignoresNull ?? false,
			sharesLetters: quirks.sharesLetters ?? false,
			keysBelongToToken: quirks.keysBelongToToken ?? false,
			longestWindowDays: quirks.longestWindowDays ?? Infinity,
			unorderedBookings: quirks.unorderedBookings ?? false,
			skipsAfterCursor: quirks.skipsAfterCursor ?? false,
		},
	};
}
