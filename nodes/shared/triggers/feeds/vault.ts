import { createCipheriv, createDecipheriv } from 'node:crypto';

import type { Account } from '../../api/account';
import { digest } from '../../api/digest';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Encrypts the ids that a saved state cannot do without, such as the patient at whom a sweep stands.
 * n8n exports that state with the workflow, but not the credential from which the key comes.
 */
export class Vault {
	private readonly key: Buffer;

	constructor({ baseUrl, clientId, clientSecret }: Account) {
		this.key = Buffer.from(digest('vault', baseUrl, clientId, clientSecret), 'hex');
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

	/** Nothing, if another client sealed it. */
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
