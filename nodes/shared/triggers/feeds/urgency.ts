/** Why a request is wanted, the most urgent first. */
export const URGENCIES = [
	/** Where changes are likeliest, at every poll or nearly. */
	'live',
	/** A short reading whose time has come. */
	'due',
	/** A first reading: a change before it ends is lost. */
	'first',
	/** A sweep that is the only way to find a change. */
	'routine',
	/** A sweep behind quicker looks, in case they missed something. */
	'spare',
] as const;

export type Urgency = (typeof URGENCIES)[number];

/** Quick looks are short and come in bursts. The others are sweeps, which take what they are given. */
export function isQuick(urgency: Urgency): boolean {
	return urgency === 'live' || urgency === 'due';
}
