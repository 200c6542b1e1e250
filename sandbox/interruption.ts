/**
 * Runs a command-line program, which is told of Ctrl-C through its signal so that it can clean up.
 * A failure is printed without a stack.
 */
export function runInterruptibly(program: (signal: AbortSignal) => Promise<void>): void {
	const interruption = new AbortController();
	// Not `once`: Ctrl-C arrives twice, from the terminal and from npm.
	for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());

	program(interruption.signal).catch((error: unknown) => {
		process.exitCode = interruption.signal.aborted ? 130 : 1;
		if (interruption.signal.aborted) return;
		console.error(`\n${error instanceof Error ? error.message : String(error)}`);
	});
}
