// The build replaces this file with one that holds the library.
import plans from 'libphonenumber-js/metadata.max.json';

export {
	getCountries,
	getCountryCallingCode,
	isSupportedCountry,
	parsePhoneNumberFromString,
} from 'libphonenumber-js/max';

/** The largest country comes first. */
export const countriesByCallingCode: Partial<Record<string, string[]>> =
	plans.country_calling_codes;
