import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

import type { Message } from './mime';
import { parseMessage } from './mime';
import { LOOPBACK } from './ports';

export interface Mail extends Message {
	from: string;
	/** Everyone it would have been delivered to, blind copies included. */
	to: string[];
}

export interface MailCatcher {
	/** The values of an n8n credential of type `smtp` that sends here. */
	credentials: { host: string; port: number; secure: false; disableStartTls: true };
	messages: Mail[];
	/** Turns every later sender away. Closing would free the port for another server to answer on. */
	refuse(reason: string): void;
	close(): Promise<void>;
}

/** An SMTP server on loopback that keeps what it is sent and delivers nothing. */
export async function startMailCatcher(onMail?: (mail: Mail) => void): Promise<MailCatcher> {
	const messages: Mail[] = [];
	let refusal: Error | undefined;
	const smtp = new SMTPServer({
		disabledCommands: ['AUTH', 'STARTTLS'],
		disableReverseLookup: true,
		closeTimeout: 1,
		onConnect: (_session, done) => done(refusal),
		onData(stream, { envelope }, done): void {
			const from = envelope.mailFrom ? envelope.mailFrom.address : '';
			const to = envelope.rcptTo.map(({ address }) => address);
			buffer(stream)
				.then((raw) => {
					const mail = { ...parseMessage(raw), from, to };
					messages.push(mail);
					onMail?.(mail);
				})
				.then(() => done(), done);
		},
	});
	// A sender that hangs up midway is reported as an error of the whole server.
	smtp.on('error', () => undefined);
	await once(smtp.listen(0, LOOPBACK), 'listening');
	const { port } = smtp.server.address() as AddressInfo;

	return {
		credentials: { host: LOOPBACK, port, secure: false, disableStartTls: true },
		messages,
		refuse(reason): void {
			refusal = new Error(reason);
		},
		close: () => new Promise((resolve) => smtp.close(resolve)),
	};
}
