import { Unreachable } from '../coordination/coordination';
import { Failure } from './failure';

const WHY = 'Another worker could have been writing the same record at that moment.';

export function refuseWithoutLock(error: Error): never {
	if (!(error instanceof Unreachable)) throw error;
	throw new Failure(
		`This was not sent, because n8n's Redis is out of reach: ${error.message}`,
		`${WHY} Try again when Redis is back.`,
	);
}

export function lockLost(): Failure {
	return new Failure(
		"This was not sent, because its lock in n8n's Redis was lost",
		`${WHY} Redis may have been restarted. Try again.`,
	);
}
