import { DateTime } from 'luxon';
import { displayName } from '../practice/people';
import type { Practice } from '../practice/practice';
import { toMillis, ZONE, type Instant } from '../time';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** What someone would read of a piece of HTML. */
export const textOf = (html: string): string =>
	html
		.replace(/<br\s*\/?>|<\/p>|<\/li>/g, '\n')
		.replace(/<[^<>]*>/g, '')
		.replace(/&(amp|lt|gt|quot|#39);/g, (entity, name: string) => ENTITIES[name] ?? entity)
		.trim();

export const shownTime = (instant: Instant | null): string =>
	instant === null
		? ''
		: DateTime.fromMillis(toMillis(instant), { zone: ZONE, locale: 'en-US' }).toFormat(
				'ccc d LLL yyyy, HH:mm',
			);

export const inWords = (code: string | null): string => (code ?? '').replaceAll('_', ' ');

export function patientName({ data }: Practice, id: string | null): string {
	const patient = data.patients.get(id);
	return patient ? displayName(patient) : '';
}
