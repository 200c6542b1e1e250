import { Failure } from '../../api/failure';

const GIVE_A_KEY = "give each row an 'Idempotency Key' of its own, under Options";
const SENT_BEFORE =
	'This was sent before with another name or other details, so it was not stored again.';

export function engineSkipsLedger(): Failure {
	return new Failure(
		"This workflow's engine cannot write safely, so nothing was sent",
		'It runs this node in a way that could store a row twice. Move the workflow back to n8n\'s standard engine, by removing "engineType" from its settings. If it has no such setting, update this package.',
	);
}

export function runUnknown(): Failure {
	return new Failure(
		'This version of n8n does not say whether this node is being retried, so nothing was sent',
		`Update this package, or ${GIVE_A_KEY}.`,
	);
}

export function callerUnknown(): Failure {
	return new Failure(
		'n8n does not say which run called this sub-workflow, so nothing was sent',
		`A retry could store a row twice. Update this package, or ${GIVE_A_KEY}.`,
	);
}

export function lostInCrash(): Failure {
	return new Failure(
		'This execution was cut off, and this version of n8n did not keep what it had written',
		'Nothing was sent again. Check in the practice software which rows are there, and send the others in a new run.',
		{ outcomeUnknown: true },
	);
}

export function mayBeRetry(): Failure {
	return new Failure(
		'This item cannot be told from a retry of an identical one, so it was not written',
		`An earlier call of this sub-workflow sent the same values. To prevent this, ${GIVE_A_KEY}.`,
		{ outcomeUnknown: true },
	);
}

export function keyOfEarlierItem(itemIndex: number): Failure {
	return new Failure(
		`Item ${itemIndex + 1} has the same 'Idempotency Key', so this different item was not written`,
		'Give each row a value of its own, or remove the option.',
		{ plain: SENT_BEFORE },
	);
}

export function withAdviceOnKey(refusal: Failure): Failure {
	return refusal.with({
		description: `${refusal.description} The API may remember this refusal, so give the corrected item a new 'Idempotency Key'.`,
	});
}

export function keyOfEarlierRun(): Failure {
	return new Failure(
		"An earlier run used this 'Idempotency Key' with other values, so this item was not written",
		'If it is a new or corrected row, give it a key of its own. If it only repeats that run, check that the record is in the practice software, and leave the row out.',
		{ plain: SENT_BEFORE },
	);
}
