import type { ApiClient } from '../../shared/api/client';
import type { Slot } from '../../shared/model/records/scheduling';
import { epochMs } from '../diary';

/** A dry run books nothing, so it notes the time that its own rows would have taken. */
const taken = new WeakMap<ApiClient, Slot[]>();

/** A span that names a variant is closed to that variant only. */
export function noteTaken(api: ApiClient, span: Slot): void {
	const spans = taken.get(api) ?? [];
	spans.push(span);
	taken.set(api, spans);
}

/** The end of the last noted time that the span overlaps. A span with no end is its first moment. */
export function takenUntil(api: ApiClient, span: Slot): string | undefined {
	const start = epochMs(span.start_time);
	const end = epochMs(span.end_time) || start + 1;
	return (
		(taken.get(api) ?? [])
			.filter(({ clinician_id }) => clinician_id === span.clinician_id)
			.filter(({ service_variant_id: id }) => !id || id === span.service_variant_id)
			.filter((each) => epochMs(each.start_time) < end && epochMs(each.end_time) > start)
			.sort((a, b) => epochMs(b.end_time) - epochMs(a.end_time))[0]?.end_time ?? undefined
	);
}
