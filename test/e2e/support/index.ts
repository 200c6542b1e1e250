export { until } from '../../../sandbox/until';
export type { Execution } from './execution';
export type { OwnN8n } from './instances';
export { scratchFolder, sharedN8n, startOwnN8n, tarball } from './instances';
export type { N8n } from './n8n';
export { isN8n2 } from './n8n';
export type { Practice } from './practice';
export { openPractice, STEP, usePractices } from './practice';
export { chain, fromRows, node, pollEvery, practiceNode } from './workflows';
