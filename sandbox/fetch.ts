import { runInterruptibly } from './interruption';
import { fetchN8n } from './n8n/release';

// Fills the cache ahead of the end-to-end tests, while CI does other work.
runInterruptibly(fetchN8n);
