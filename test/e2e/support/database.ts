import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { N8N_PROGRAM } from '../../../sandbox/n8n/release';
import type { OwnN8n } from './instances';

/** Runs a statement on the database of a stopped n8n, for what its routes cannot set. */
export async function runSql({ handle }: OwnN8n, sql: string, ...values: string[]) {
	const { Database } = createRequire(N8N_PROGRAM)('sqlite3');
	const database = new Database(join(handle.folder, '.n8n', 'database.sqlite'));
	try {
		return (await promisify(database.all).call(database, sql, values)) as object[];
	} finally {
		await promisify(database.close).call(database);
	}
}
