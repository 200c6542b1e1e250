/** What a node does from version 2 on, and version 1 does not. */
export type Version2Rule =
	/** Under Stop Workflow, nothing is written until every item has passed its checks. */
	| 'checksAllItemsFirst'
	/** A booking is sent with its variant's clinician, place and length, and keeps its length when moved. */
	| 'completesBookings'
	/** A visit is not booked or moved into the past unless the user allows it. */
	| 'refusesPastStart'
	/** An update that would change nothing is refused. */
	| 'refusesEmptyUpdate'
	/** A report waits for its file unless told not to. */
	| 'waitsForReport'
	/** A user's own key also covers the workflow, since copies of a template share node ids. */
	| 'keysCoverWorkflow';

/**
 * Says whether a node follows a rule. What differs in a single field is declared on that field
 * instead, with `wire.version1` or `inVersion`.
 */
export type Follows = (rule: Version2Rule) => boolean;

export function rulesOf(version: number): Follows {
	return () => version >= 2;
}
