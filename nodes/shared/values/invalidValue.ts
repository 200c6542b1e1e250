/**
 * A value that cannot be sent. `message` completes a sentence that starts with the field's name,
 * and never quotes the value, which may be patient data on its way into a log.
 */
export class InvalidValue extends Error {
	constructor(
		message: string,
		readonly advice: string,
		/** For the editor's date box, which discards anything typed but `YYYY-MM-DD HH:mm:ss`. */
		readonly dateBoxAdvice: string = advice,
	) {
		super(message);
	}
}
