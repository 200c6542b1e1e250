import type { Account } from '../../api/account';
import { Vault } from '../../values/vault';

/**
 * For the ids that a saved state cannot do without, such as the patient at whom a sweep stands.
 * n8n exports that state with the workflow, but not the credential from which the key comes.
 */
export function stateVault({ baseUrl, clientId, clientSecret }: Account): Vault {
	return new Vault(baseUrl, clientId, clientSecret);
}
