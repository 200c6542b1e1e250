import type { RunContext } from './inputItem';

/** A note above the node's output in the editor. n8n's single-item context cannot show one. */
export function hint(context: RunContext, message: string, type: 'info' | 'warning'): void {
	if ('addExecutionHints' in context)
		context.addExecutionHints({ message, type, location: 'outputPane' });
}
