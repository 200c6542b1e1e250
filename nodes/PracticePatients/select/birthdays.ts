import { POSSIBLE_AGE } from '../../shared/values/birthDates';

/** Both days are `YYYY-MM-DD`. In a year with no 29 February, that birthday is on the 28th. */
export function isBirthday(dateOfBirth: string, day: string): boolean {
	const age = parseInt(day) - parseInt(dateOfBirth);
	if (!(age > 0 && age <= POSSIBLE_AGE)) return false;
	const born = dateOfBirth.slice(5, 10);
	const hasLeapDay = new Date(Date.UTC(parseInt(day), 1, 29)).getUTCMonth() === 1;
	return day.slice(5) === (born === '02-29' && !hasLeapDay ? '02-28' : born);
}
