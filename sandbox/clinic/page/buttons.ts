import { CALLS } from './callers';
import { HAPPENINGS } from './happenings';

/** What the page's buttons do, by the last part of their path. */
export const BUTTONS = new Map(Object.entries({ ...HAPPENINGS, ...CALLS }));
