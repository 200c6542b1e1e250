/** An import files nothing for a patient while another result of theirs is on its way. */
export function resultLock(patientId: unknown): string {
	return `results ${String(patientId).toLowerCase()}`;
}
