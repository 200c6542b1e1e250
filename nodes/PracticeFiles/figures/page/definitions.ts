export const DEFINITIONS = {
	Visits:
		'Bookings that start in the period, by London time. Canceled bookings and recalls are left out. No-shows and visits still to come are included.',
	'No-show rate':
		'Visits marked Did Not Attend, out of the visits whose time has come. A visit that nobody marked is not a no-show.',
	'Open hours':
		'The working hours that the diary shows for the period, less leave and other blocked time.',
	Utilization:
		'Booked hours out of open hours. Booked hours are the open hours that visits take, no-shows included. Visits that overlap count once, and time outside open hours does not count.',
	Invoiced:
		'Invoice totals, with tax, by supply date and under the clinician on the invoice. Drafts and canceled invoices are left out. Later credits and write-offs are not taken off. An invoice with no supply date counts on the day it was made.',
	Received:
		'Payments by the day they were paid, whenever their invoice was made. Failed, pending and scheduled payments are left out. Refunds are not taken off.',
	Refunded: 'Refunds that succeeded, each on its own day, however old its payment is.',
	Debt: 'What is outstanding on all invoices on the day this page was made, whatever the period. Its age is the days since the supply date. Draft, canceled, fully credited and written-off invoices are left out, and an overpayment offsets nothing.',
	Currencies:
		"Each currency has its own figures, and none is converted or added to another. A record that names no currency is in the practice's own.",
};
