/**
 * A value that cannot be sent. `message` completes a sentence that starts with the field's name,
 * and never quotes the value, which may be patient data on its way into a log.
 */
export class Refusal extends Error {
	constructor(
		message: string,
		readonly advice: string,
	) {
		super(message);
	}
}
