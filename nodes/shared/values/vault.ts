import { createCipheriv, createDecipheriv } from 'node:crypto';

import { digest } from './digest';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what has to be kept where others can read it, under secrets that are kept elsewhere. */
export class Vault {
	private readonly key: Buffer;

	constructor(...secrets: string[]) {
		this.key = Buffer.from(digest('vault', ...secrets), 'hex');
	}

	/** One text always gives the same result, so a state that has not changed looks the same. */
	seal(text: string): string {
		const nonce = Buffer.from(digest(this.key.toString('hex'), text), 'hex').subarray(
			0,
			NONCE_BYTES,
		);
		const cipher = createCipheriv(CIPHER, this.key, nonce);
		const body = Buffer.concat([cipher.update(text), cipher.final()]);
		return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url');
	}

	/** Nothing, if it was sealed under other secrets. */
	open(sealed: string): string | undefined {
		const bytes = Buffer.from(sealed, 'base64url');
		try {
			const decipher = createDecipheriv(CIPHER, this.key, bytes.subarray(0, NONCE_BYTES));
			decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
			const body = decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES));
			return Buffer.concat([body, decipher.final()]).toString();
		} catch {
			return undefined;
		}
	}
}
