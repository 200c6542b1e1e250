import { join } from 'node:path';

/** What users installed and imported. Nothing in this folder may change. */
export const RELEASED = join(__dirname, '../compatibility/release-0.1.0');

export const RELEASED_TARBALL = join(RELEASED, 'n8n-nodes-practice-platform-0.1.0.tgz');
export const RELEASED_TEMPLATES = join(RELEASED, 'templates');
