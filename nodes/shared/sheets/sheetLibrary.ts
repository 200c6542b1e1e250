import type * as Library from './sheetjs.bundle';

let library: typeof Library | undefined;

/** Loaded at first use, since n8n loads every node at start-up whether or not it runs. */
export function sheetJs(): typeof Library {
	return (library ??= require('./sheetjs.bundle') as typeof Library);
}
