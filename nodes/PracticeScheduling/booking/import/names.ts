import type { ApiClient } from '../../../shared/api/client';
import { field } from '../../../shared/fields/field';
import type { ImportRow } from '../../../shared/jobs/rows/row';
import type { Narrowing } from '../../../shared/lookup/byName';
import { keysOfPerson } from '../../../shared/lookup/byName';
import { clinicianNamed, locationNamed } from '../../../shared/lookup/directory';
import { listOnce } from '../../../shared/lookup/listing';
import { keysOfOffer, readOffers, variantNamed } from '../../../shared/lookup/variants';
import { API } from '../../../shared/model/api';
import { problemOf } from '../../../shared/sheets/entries';
import type { SheetChoices, Sign } from '../../../shared/sheets/layout';
import { InvalidValue } from '../../../shared/values/invalidValue';
import { nameKey, personKeys } from '../../../shared/values/names';
import { parseText } from '../../../shared/values/text';
import type { DiaryValues } from './layout';

/** The practice's name for each of the sheet's, by its key. */
export type OtherNames = Record<string, string>;

function parseOtherNames(value: unknown): OtherNames {
	const names = new Map<string, string>();
	for (const line of parseText(value).split(/[\r\n]+/)) {
		if (!line.trim()) continue;
		const [inSheet, inPractice, more] = line.split('=').map((part) => part.trim());
		if (!inSheet || !inPractice || more !== undefined) {
			throw new InvalidValue(
				'has a line that is not two names with = between them',
				'Write each line like: Physio = Physiotherapy session.',
			);
		}
		const key = nameKey(inSheet);
		if ((names.get(key) ?? inPractice) !== inPractice)
			throw new InvalidValue('gives one name two meanings', 'Keep one line for each name.');
		names.set(key, inPractice);
	}
	return Object.fromEntries(names);
}

export const otherNames = field({
	displayName: 'Other Names',
	name: 'otherNames',
	type: 'string',
	typeOptions: { rows: 3 },
	default: '',
	placeholder: 'e.g. Physio = Physiotherapy session',
	description:
		"One line for each service, clinician or location that the sheet calls something else: the sheet's name, then =, then the practice's",
	wire: { local: true, parse: parseOtherNames },
});

const FINDERS = { clinician: clinicianNamed, location: locationNamed, service: variantNamed };
type Found<Field extends keyof typeof FINDERS> = Awaited<ReturnType<(typeof FINDERS)[Field]>>;

/** Longer text is no name, and is not worth a look. */
const MAX_NAME_LENGTH = 150;

/** The practice's services, clinicians and locations, by what a sheet calls them. */
export class PracticeNames {
	private readonly otherNames: Map<string, string>;
	private readonly lookups = new Map<string, Promise<unknown>>();

	readonly signs: SheetChoices['signs'] = {
		clinician: async () => {
			const keys = new Set((await listOnce(this.api, API.clinicians.list)).flatMap(keysOfPerson));
			return this.signOf(
				// A doctor who is not the practice's is a mistake, unless it is the patient's own GP.
				(name, heading) =>
					(/^(dr|prof)\.? \p{L}/iu.test(name) && !heading.includes('gp')) ||
					personKeys(name).some((key) => keys.has(key)),
			);
		},
		service: async () => {
			const offers = await readOffers(this.api);
			const keys = new Set(offers.flatMap(keysOfOffer));
			return this.signOf((name) => keys.has(nameKey(name)));
		},
	};

	constructor(
		private readonly api: ApiClient,
		otherNames: OtherNames = {},
	) {
		this.otherNames = new Map(Object.entries(otherNames));
	}

	/** A row whose name is unknown is rejected. */
	async find<Field extends keyof typeof FINDERS>(
		row: ImportRow<DiaryValues>,
		field: Field,
		narrowing?: Narrowing,
	): Promise<Found<Field> | undefined> {
		const name = row.values[field];
		if (!name) return undefined;
		const key = JSON.stringify([field, name, narrowing]);
		const lookup = this.lookups.get(key) ?? FINDERS[field](this.api, this.meaning(name), narrowing);
		this.lookups.set(key, lookup);
		return (await lookup.catch((error: unknown) => {
			const advice = this.otherNames.has(nameKey(name))
				? `Correct the row, or the line for ${name} under 'Other Names'.`
				: `Correct the row. If the sheet has its own name for it, add a line under 'Other Names', like: ${name} = the practice's name.`;
			const refusal =
				error instanceof InvalidValue ? new InvalidValue(error.message, advice) : error;
			row.end('rejected', problemOf(`The ${field}`, refusal));
		})) as Found<Field> | undefined;
	}

	private meaning(name: string): string {
		return this.otherNames.get(nameKey(name)) ?? name;
	}

	private signOf(isKnown: Sign['marks']): Sign {
		return {
			marks: (text, heading) =>
				text.length <= MAX_NAME_LENGTH && isKnown(this.meaning(text), heading),
		};
	}
}
