/** Ways in which the real service may behave, since its specification does not rule them out. */
export interface Quirks {
	/** Query parameters that lists accept and then ignore. */
	ignoreFilters: string[];
	/** Whether `next_cursor` is still set when `has_more` is false. */
	cursorOnLastPage: boolean;
	/** Whether a 4xx answer is stored under its idempotency key and replayed. */
	rememberRefusals: boolean;
	/** Whether lists with no specified order come in one unrelated to creation time. */
	unorderedLists: boolean;
	/** The most records a page holds, whatever `limit` asks for. */
	maxPageSize: number;
}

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
		client: options.client,
		quirks: {
			ignoreFilters: quirks.ignoreFilters ?? [],
			cursorOnLastPage: quirks.cursorOnLastPage ?? false,
			rememberRefusals: quirks.rememberRefusals ?? false,
			unorderedLists: quirks.unorderedLists ?? true,
			maxPageSize: quirks.maxPageSize ?? 100,
		},
	};
}
