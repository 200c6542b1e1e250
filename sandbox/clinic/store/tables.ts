import type { ListOrder } from '../options';
import type * as rows from './rows';
import { Table, type Row } from './table';

export interface RowTypes {
	alternativePayors: rows.AlternativePayor;
	availabilityPeriods: rows.AvailabilityPeriod;
	bookings: rows.Booking;
	clinicians: rows.Clinician;
	connections: rows.Connection;
	files: rows.ExpirableFile;
	formResponses: rows.FormResponse;
	forms: rows.Form;
	importBatches: rows.ImportBatch;
	insuranceCompanies: rows.Named;
	invoices: rows.Invoice;
	leads: rows.Lead;
	letters: rows.PatientDocument;
	listMembers: rows.ListMember;
	lists: rows.Named;
	locations: rows.Location;
	notes: rows.Note;
	organizations: rows.Organization;
	patients: rows.Patient;
	payments: rows.Payment;
	payors: rows.Payor;
	pipelines: rows.Pipeline;
	services: rows.Service;
	serviceVariants: rows.ServiceVariant;
	staffMembers: rows.StaffMember;
	tasks: rows.Task;
	testResults: rows.PatientDocument;
	transmissions: rows.Transmission;
}

export type TableName = keyof RowTypes;
export type Tables = { [Name in TableName]: Table<RowTypes[Name]> };

export function createTables(now: () => number, order: ListOrder): Tables {
	const table = <T extends Row>(noun: string): Table<T> => new Table(noun, now, order);
	return {
		alternativePayors: table('alternative payor'),
		availabilityPeriods: table('availability period'),
		bookings: table('booking'),
		clinicians: table('clinician'),
		connections: table('patient connection'),
		files: table('expirable file'),
		formResponses: table('digital form response'),
		forms: table('digital form'),
		importBatches: table('remote file import batch'),
		insuranceCompanies: table('insurance company'),
		invoices: table('invoice'),
		leads: table('lead'),
		letters: table('letter'),
		listMembers: table('list member'),
		lists: table('list'),
		locations: table('location'),
		notes: table('note'),
		organizations: table('organization'),
		patients: table('patient'),
		payments: table('payment'),
		payors: table('payor'),
		pipelines: table('lead pipeline'),
		services: table('service'),
		serviceVariants: table('service variant'),
		staffMembers: table('staff member'),
		tasks: new Table('human task', now, 'newestFirst'),
		testResults: table('test result'),
		transmissions: table('transmission'),
	};
}
