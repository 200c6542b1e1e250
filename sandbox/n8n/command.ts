import { spawn } from 'node:child_process';
import { once } from 'node:events';

export interface CommandOptions {
	cwd: string;
	env?: NodeJS.ProcessEnv;
	/** Ends the command and everything it started. */
	signal?: AbortSignal;
}

export function lastLines(text: string, count = 60): string {
	return text.trimEnd().split('\n').slice(-count).join('\n');
}

/** Runs a program to its end and returns what it printed. A failure quotes its output. */
export async function runCommand(
	program: string,
	args: string[],
	{ cwd, env, signal }: CommandOptions,
): Promise<string> {
	signal?.throwIfAborted();
	const child = spawn(program, args, {
		cwd,
		env: { ...process.env, ...env },
		stdio: ['ignore', 'pipe', 'pipe'],
		// In a process group of its own, a compiler that npm started can be ended along with npm.
		detached: signal !== undefined,
	});
	const printed = { output: '', both: '' };
	child.stdout.setEncoding('utf8').on('data', (text: string) => {
		printed.output += text;
		printed.both += text;
	});
	child.stderr.setEncoding('utf8').on('data', (text: string) => (printed.both += text));

	const endGroup = (): void => {
		if (child.pid !== undefined) signalProcess(-child.pid, 'SIGKILL');
	};
	signal?.addEventListener('abort', endGroup);
	await once(child, 'close').finally(() => signal?.removeEventListener('abort', endGroup));

	signal?.throwIfAborted();
	if (child.exitCode !== 0) {
		throw new Error(`"${program} ${args.join(' ')}" failed:\n${lastLines(printed.both)}`);
	}
	return printed.output;
}

/** Says whether the process, or with a negative id the group, was there to be signalled. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
	try {
		return process.kill(pid, signal);
	} catch (error) {
		return (error as NodeJS.ErrnoException).code !== 'ESRCH';
	}
}
