import type { Visit } from '../booking/variants';
import { idOf } from './entries';

/** Writers for one clinician or one patient take turns, or each would find the same time free. */
export function diaryLocks({ clinician_id, patient_id }: Visit): string[] {
	return [clinician_id, patient_id].flatMap((id) => idOf(id) ?? []).map((id) => `diary ${id}`);
}
