/** A write that has been given its place among those with the same content. */
export interface CountedWrite {
	content: string;
	/** The record that it changes, if it is an update. */
	record?: string;
	ordinal: number;
}

/**
 * One try at some work, such as a calling node's pass over its items. Tries may overlap, since a
 * sub-workflow that is not waited for outlives its own, so any of them may be the first to write.
 */
export class Attempt {
	private readonly made = new Set<CountedWrite>();

	constructor(
		/** What all the tries at this work have written, by record or else by content. */
		private readonly shared = new Map<string, Set<CountedWrite>>(),
		/** It may as well be new work. */
		readonly isInDoubt = false,
	) {}

	again({ isInDoubt = false } = {}): Attempt {
		return new Attempt(this.shared, isInDoubt);
	}

	/** The first such write that another try has made and this one has not. */
	findRepeated({ content, record, ordinal: least }: CountedWrite): CountedWrite | undefined {
		for (const write of this.shared.get(record ?? content) ?? []) {
			if (write.content === content && write.ordinal >= least && !this.made.has(write)) {
				return write;
			}
		}
		return undefined;
	}

	note(write: CountedWrite, isNew: boolean): void {
		const name = write.record ?? write.content;
		const related = this.shared.get(name) ?? new Set();
		this.made.add(write);
		this.shared.set(name, related.add(write));
		if (!isNew || !write.record) return;
		// A new update may undo those of other tries, so none of them can stand for a later write.
		for (const other of related) if (!this.made.has(other)) related.delete(other);
	}
}
