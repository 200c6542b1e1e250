import type { Coordination } from './coordination';
import { inMemory } from './memory';

let chosen: Coordination | undefined;

export function hostCoordination(): Coordination {
	return (chosen ??= inMemory());
}
