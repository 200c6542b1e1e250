import { InvalidValue } from './invalidValue';
import { phoneLibrary } from './phoneLibrary';
import { tidy } from './text';

/** Territories with an ISO code but no telephone numbers of their own. */
const WITHOUT_CALLING_CODE = ['AQ', 'BV', 'GS', 'HM', 'PN', 'TF', 'UM'];

const OTHER_NAMES: Record<string, string[]> = {
	GB: [
		'UK',
		'GBR',
		'Britain',
		'Great Britain',
		'England',
		'Scotland',
		'Wales',
		'Cymru',
		'Northern Ireland',
		'N Ireland',
	],
	IE: ['Eire', 'IRL', 'Republic of Ireland', 'ROI'],
	US: ['USA', 'America', 'United States of America'],
	AE: ['UAE'],
	CI: ['Ivory Coast'],
	CZ: ['Czech Republic'],
	HK: ['Hong Kong'],
	MM: ['Myanmar', 'Burma'],
	MO: ['Macao', 'Macau'],
	NL: ['Holland'],
	PS: ['Palestine'],
	TR: ['Turkey', 'Türkiye'],
};

/** Codes that a UK clinic is likelier to use for something else. */
const MISLEADING_CODES = new Map([
	['na', 'Namibia or "not applicable"'],
	['ni', 'Nicaragua or Northern Ireland'],
]);

function gist(name: string): string {
	return name
		.normalize('NFD')
		.toLowerCase()
		.replace(/\b(the|and)\b/g, '')
		.replace(/\bsaint\b/g, 'st')
		.replace(/[^a-z0-9]/g, '');
}

let codeByName: Map<string, string> | undefined;

function indexCountries(): Map<string, string> {
	const englishNames = new Intl.DisplayNames('en', { type: 'region' });
	return new Map(
		[...phoneLibrary().getCountries(), ...WITHOUT_CALLING_CODE].flatMap((code) =>
			[code, englishNames.of(code) ?? code, ...(OTHER_NAMES[code] ?? [])].map(
				(name): [string, string] => [gist(name), code],
			),
		),
	);
}

/** The ISO 3166-1 code of a country given by its code or its English name. */
export function parseCountry(value: unknown): string {
	const name = gist(tidy(value));
	const meanings = MISLEADING_CODES.get(name);
	if (meanings) {
		throw new InvalidValue(
			`could mean ${meanings}`,
			"Write the country's name, or leave it empty.",
		);
	}
	const code = (codeByName ??= indexCountries()).get(name);
	if (code) return code;
	throw new InvalidValue('is not a country', 'Write its English name or two-letter code, like GB.');
}
