export { startClinic } from './clinic';
export type { Clinic, ClinicData, Credentials } from './clinic';
export type { Fault, FaultKind, RandomFaults } from './http/faults';
export type { LoggedRequest } from './http/gateway';
export { KIND } from './options';
export type { ClinicOptions, ListOrder, PatientMatching, Quirks } from './options';
export type { SentEmail } from './practice/practice';
export { ENDPOINTS, LATER_ENDPOINTS, SCOPES } from './routes';
export { SEED } from './seed/ids';
