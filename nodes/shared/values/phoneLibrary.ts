import type * as Library from './libphonenumber.bundle';

let library: typeof Library | undefined;

/** Loaded at first use, since n8n loads every node at start-up whether or not it runs. */
export function phoneLibrary(): typeof Library {
	return (library ??= require('./libphonenumber.bundle') as typeof Library);
}
