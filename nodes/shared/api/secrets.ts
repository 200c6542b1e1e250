/** By fingerprint: each client's secret and its latest token. */
const secrets = new Map<string, string[]>();

export function redact(text: string, hidden: string[]): string {
	return hidden
		.flatMap((secret) => [secret, encodeURIComponent(secret)])
		.reduce((clean, secret) => clean.replaceAll(secret, '[hidden]'), text);
}

export function noteSecrets(fingerprint: string, ...held: string[]): void {
	secrets.set(fingerprint, held);
}

/** For a text that could come from anywhere in the process. */
export function withoutAnySecret(text: string): string {
	return redact(text, [...secrets.values()].flat());
}
