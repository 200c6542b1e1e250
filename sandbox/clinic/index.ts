export { startClinic } from './clinic';
export type { Clinic, ClinicData, Credentials } from './clinic';
export type { Fault, FaultKind, RandomFaults } from './http/faults';
export type { LoggedRequest } from './http/gateway';
export type { ClinicOptions, Quirks } from './options';
export type { SentEmail } from './practice/practice';
export { ENDPOINTS, SCOPES } from './routes';
export { SEED } from './seed/ids';
