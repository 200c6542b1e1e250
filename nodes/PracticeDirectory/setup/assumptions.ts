// The guesses that the package makes where the API's specification is silent. Setup > Check takes
// its words from here, and `docs/maintainers/assumptions.md` is generated from here.

export interface Assumption {
	assumed: string;
	ifWrong: string;
	/** What no check settles, as steps for a person. */
	byHand?: string;
}

export interface Check extends Assumption {
	/** The name of its item. One that is made for many lists or scopes adds which. */
	check: string;
	/** In the editor's words. An item about one list or scope names what uses that. */
	affects?: string;
	/** What to do when it fails. */
	advice: string;
	needsTestPatient?: true;
}

const REPORT = "Send this item to the package's maintainers.";

export const WRONG_PATIENT = {
	matching: {
		check: 'How patients are matched',
		needsTestPatient: true,
		assumed:
			'Creating a patient finds an existing one by name and date of birth (200), and otherwise makes one (201).',
		ifWrong: 'A namesake, or a relative who shares an email, cannot be added, and the item fails.',
		affects: 'Patient > Create and Import',
		advice: 'Add such patients in the practice software.',
	},
	letterSharing: {
		check: 'Sharing of letters',
		needsTestPatient: true,
		assumed: "A letter has a test result's sharing fields, and is not shared when they are off.",
		ifWrong: 'A patient sees a letter that was meant for staff, or no letter can be filed.',
		affects: 'Letter > Create and Create Many',
		advice: `File no letter that its patient must not see. ${REPORT}`,
		byHand:
			"Create a letter with Leave Sharing to the Practice Software. Watch the inbox and the patient's view.",
	},
	owners: {
		check: 'Whose records',
		assumed: 'Each record of a list that is filtered by patient names its patient.',
		ifWrong: "If the API ever ignores the filter, another patient's record passes for this one's.",
		advice: `Check whose these records are before you pass them on. ${REPORT}`,
	},
	quietVisits: {
		check: 'Quiet bookings',
		needsTestPatient: true,
		assumed: 'A booking keeps `notify_patient`, which governs its change and cancellation emails.',
		ifWrong: "Patients are emailed although 'Notify Patient' is off.",
		affects: 'Booking > Create, Create Series, Update, Cancel, Clear Diary and Import',
		advice: `Change no visit from n8n unless its patient may hear of it. ${REPORT}`,
	},
	updates: {
		check: 'Updates',
		needsTestPatient: true,
		assumed: 'An update changes only the fields that it is sent, and null erases one.',
		ifWrong: "An update wipes details, or 'Fields to Clear' does nothing.",
		affects: 'Every Update, and an Import that updates patients',
		advice: `Make such changes in the practice software. ${REPORT}`,
	},
	written: {
		check: 'Fields written',
		needsTestPatient: true,
		assumed: 'A guessed field has the right name.',
		ifWrong: 'The write is refused, or a value is dropped in a run that ends green.',
		affects: 'Writes of patients, bookings, letters, notes, payors and form responses',
		advice: `Ask the provider for the field's name, and send it under 'Extra Fields'. ${REPORT}`,
		byHand:
			'Create a lead and an availability period with every field, and a patient with an NHS number, and read them back.',
	},
	unknownFields: {
		check: 'Unknown fields',
		needsTestPatient: true,
		assumed: 'A field that the API does not know is refused.',
		ifWrong: 'A wrongly named field, such as an SMS opt-out, is dropped in a run that ends green.',
		affects: "Every write, and 'Extra Fields'",
		advice: "Look at each new workflow's first record in the practice software.",
	},
} satisfies Record<string, Check | Assumption>;

export const LOST_RECORD = {
	fields: {
		check: 'Fields read',
		assumed: 'A listed record has the fields that the code reads, with their types.',
		ifWrong: 'Such a field counts as empty, so outputs lack it and events can be missed.',
		advice: REPORT,
	},
	filters: {
		check: 'Filter',
		assumed:
			'A filter lists the records that have its value, and no others. Null in a record means that it has none.',
		ifWrong:
			'Where a filter is ignored, the nodes read the whole list to apply it themselves, which is slow and delays events. Where it is refused or leaves records out, they fail or miss those.',
		advice: REPORT,
		byHand: 'In summer time, list the test results of the last hour.',
	},
	repeats: {
		check: 'Repeated writes',
		needsTestPatient: true,
		assumed: 'An idempotency key belongs to the client, and outlives its token.',
		ifWrong: 'A retry writes twice.',
		affects: "Every write that is retried, and 'Idempotency Key'",
		advice: `After a failed run, look in the practice software before you retry it. ${REPORT}`,
	},
	lateRepeats: {
		check: 'Late retries',
		needsTestPatient: true,
		assumed: 'An idempotency key is remembered until you retry, and for at least two hours.',
		ifWrong: 'A late retry writes twice.',
		affects: "n8n's Retry execution",
		advice:
			'Before you retry an execution, look for its unconfirmed item in the practice software.',
		byHand: 'Run the check again after a day and after a week.',
	},
	diary: {
		check: 'New visits in the diary',
		needsTestPatient: true,
		assumed:
			"The agenda shows a clinician's visits and leave by London days, and it and the list of bookings show a write as soon as it is answered.",
		ifWrong: 'The diary checks miss a clash, or leave is created twice.',
		affects:
			'Booking > Create, Create Series, Update, Clear Diary and Import; Availability Period > Create',
		advice: `Look over the diary after booking several visits at once. ${REPORT}`,
		byHand: 'Add leave, and read the agenda at once.',
	},
	newPatients: {
		check: 'New patients in searches',
		needsTestPatient: true,
		assumed:
			'A patient can be read by ID, and is listed by name and by date of birth, as soon as Create has answered.',
		ifWrong: 'A similar patient is registered twice.',
		affects: 'Patient > Create, Import and Find',
		advice: `Upload one sheet at a time, with each patient in it once. ${REPORT}`,
	},
	newResults: {
		check: 'New test results in lists',
		needsTestPatient: true,
		assumed: 'A test result is listed as soon as its create has answered.',
		ifWrong: 'Two uploads at once store a row twice.',
		affects: 'Test Result > Import',
		advice: 'Upload one sheet at a time.',
	},
	clinic: {
		check: "The practice's identity",
		assumed: 'A token names the same organization for every client of one clinic.',
		ifWrong: 'Two credentials do not take turns, so they can double-book.',
		affects: 'Workflows that book or add patients with different credentials',
		advice: 'Use one credential for the practice.',
	},
	oneClient: {
		assumed: 'A developer project has one client.',
		ifWrong: 'Three processes or more that use several of its clients meet 429s, and wait.',
		byHand: 'See whether a project offers a second client.',
	},
	clashes: {
		check: 'Clashes',
		needsTestPatient: true,
		assumed: 'The API accepts a clash, a past time or a closed diary.',
		ifWrong: "'Skip Diary Checks' cannot book a class, or a visit out of hours.",
		affects: "'Skip Diary Checks' in Booking > Create, Update and Import",
		advice: 'Book those in the practice software. Ordinary bookings are not affected.',
		byHand: 'Book a visit for yesterday, and one during leave.',
	},
	refusedBatch: {
		check: 'Refused batches',
		needsTestPatient: true,
		assumed: 'A refused batch may have stored some of its rows.',
		ifWrong: 'If it stores none, its rows need not be reported as unconfirmed.',
		affects: 'Test Result > Create Many and Import; Letter > Create Many',
		advice: REPORT,
	},
	paging: {
		check: 'Paging',
		assumed: 'Paging misses no record, and a record is listed within 5 minutes of its timestamp.',
		ifWrong: 'A list is incomplete, and a trigger misses an event.',
		affects:
			'Every Get Many and every trigger; Patient > Select, Find Duplicates and Export; Lead > Find; List Member > Set; Report > Figures',
		advice: REPORT,
		byHand: 'Add a lead, and time its arrival in the list.',
	},
	order: {
		check: 'Order of lists',
		assumed: 'Bookings are listed by their start, and other lists in any order.',
		ifWrong: "A 'Limit' gives other visits than the earliest, and a trigger can miss an event.",
		affects: 'Booking > Get Many, and how soon the triggers find a new record',
		advice: `Switch on 'Return All' and sort the visits. ${REPORT}`,
	},
	changes: {
		check: 'Changed bookings',
		needsTestPatient: true,
		assumed:
			'`updated_since` finds a booking after any change, and a cancellation sets `canceled_at`.',
		ifWrong: 'Booking events come late, or an old cancellation is emitted.',
		affects: 'Booking Canceled, Rescheduled, Status Changed and Changed',
		advice: REPORT,
		byHand:
			'Move a visit, change its status and cancel it in the practice software. List with that filter after each.',
	},
	payments: {
		check: 'Statuses of payments',
		assumed:
			'Money received has the status `paid`, `succeeded` or `partially_refunded`, and a whole refund gives `refunded`.',
		ifWrong: 'Payment Received stays silent, and Figures counts too little.',
		affects: 'Payment Received and Refunded; Report > Figures',
		advice: "If a status means that money came, add it under 'More Statuses That Count'.",
	},
	uploads: {
		check: 'Uploads',
		needsTestPatient: true,
		assumed:
			"A batch has finished when its items or counts say so, and may answer 404 at first. Its files become records once imported, while a single upload's record exists at once and stays if the import fails.",
		ifWrong: 'A result counts as filed without its file.',
		affects: "'Wait Until Finished', and Import Batch Finished",
		advice: `Look for uploaded files in the practice software. ${REPORT}`,
		byHand:
			'Upload a good and a damaged PDF as a batch, and a damaged one singly. Read the batch and the results until they settle.',
	},
	variants: {
		check: 'What a booking fills in',
		needsTestPatient: true,
		assumed:
			'A booking takes nothing from its variant and may keep its old end when moved. It keeps the `room_id` that it is sent.',
		ifWrong: 'A visit lacks its room. If the API does fill in the rest, the code for that can go.',
		affects: 'Booking > Create, Create Series, Update and Clear Diary',
		advice: REPORT,
		byHand: 'Book a visit with a Room, and read the agenda.',
	},
} satisfies Record<string, Check | Assumption>;

export const BROKEN_FEATURE = {
	connection: {
		check: 'Connection',
		assumed: 'Tokens come from the client-credentials grant.',
		ifWrong: 'Nothing connects.',
		affects: 'Every node',
		advice:
			"Open the credential and test it, which gives the API's own reason. Then run this check again.",
	},
	revoking: {
		assumed: 'Revoking a token follows RFC 7009.',
		ifWrong: 'Token > Revoke fails.',
		byHand: 'Revoke a spare token.',
	},
	scopes: {
		check: 'Scope',
		assumed:
			'The client has each scope, and unpublished ones are named like the others, after their records and the action.',
		ifWrong: 'Whatever needs the scope is refused.',
		advice:
			'If you use any of what it affects, give the client that scope, and list it in the credential if its Scope is filled in.',
	},
	windows: {
		check: 'Date range',
		assumed:
			'Bookings are listed 30 days at a time (90 for one patient), and slots and agendas 45.',
		ifWrong: 'Long ranges are refused, and the triggers that read them fail.',
		advice: `Ask for fewer days at a time. ${REPORT}`,
	},
	recalls: {
		check: 'Recalls',
		needsTestPatient: true,
		assumed:
			'A recall is created with `recall_due_date` in place of a start, and listed with no date range.',
		ifWrong: 'Recalls cannot be made or watched.',
		affects: 'Booking > Create and Get Many for recalls; Recall Overdue',
		advice: `Make recalls in the practice software. ${REPORT}`,
	},
	members: {
		check: 'List members',
		needsTestPatient: true,
		assumed: 'A list member has a `patient_id`, with the patient nested in it.',
		ifWrong: 'Set, Remove Patient and the triggers that read a list find nobody.',
		affects: 'Every List Member operation; List Member Added and Removed',
		advice: REPORT,
	},
	listedUploads: {
		assumed: 'An imported record is as complete in its list as when it is read alone.',
		ifWrong: "An upload's item lacks a field.",
		byHand: 'Upload a result, and compare it in its list and alone.',
	},
	refusals: {
		check: 'Refused writes',
		needsTestPatient: true,
		assumed: 'A refused write may be remembered under its key, and a cursor may expire.',
		ifWrong: 'Nothing breaks, and the code for each can go.',
		affects: 'A retry of a write that the API refused',
		advice: REPORT,
		byHand: 'Use a cursor after a day.',
	},
	laterRevision: {
		check: 'Later revision',
		assumed: "The practice's API can list tasks and read one invoice, as later revisions can.",
		ifWrong: 'What needs the missing request fails, and says why.',
		advice: 'If you need it, ask the provider of the practice software for the later revision.',
	},
	markup: {
		check: 'Text of tasks',
		needsTestPatient: true,
		assumed: 'Task and note text is HTML.',
		ifWrong: 'Where a text holds something like `<none>`, staff see `&lt;` in place of `<`.',
		affects: 'Task > Create; Note > Create and Update',
		advice: "Set the option 'Text Format' to HTML, which sends the text as it is.",
		byHand: "Look whether the check's task has two lines in the practice software.",
	},
	reports: {
		assumed: 'A report takes a type and two dates, and is a CSV.',
		ifWrong: 'Report > Create fails or gives another format.',
		byHand: 'Create one for yesterday.',
	},
	pastAgenda: {
		check: 'Past hours',
		assumed:
			"The agenda shows past days' hours and leave as they were, though a period keeps no skipped date that has passed.",
		ifWrong: 'Figures gives too many open hours, and too low a utilization.',
		affects: 'Report > Figures',
		advice: `Do not rely on its open hours or utilization. ${REPORT}`,
		byHand: 'Skip a day, and read its agenda a week later.',
	},
	links: {
		assumed:
			'The API can fetch a file from a public link. The sandbox never does, and invents the content.',
		ifWrong: 'Uploads by link fail.',
		byHand: 'Create a result from a link to a blank PDF.',
	},
} satisfies Record<string, Check | Assumption>;

export const HOST = {
	clock: {
		check: 'Clock',
		assumed: "n8n's clock is within a minute of the API's.",
		ifWrong: 'A visit that has begun can be booked or moved, or one still to come is refused.',
		affects: 'Booking > Create, Create Series, Update, Cancel and Clear Diary; Slot > Find',
		advice: "Ask whoever runs n8n to synchronize its server's clock.",
	},
	version: {
		check: 'n8n version',
		assumed: 'n8n has the private details that the tested versions have.',
		ifWrong: 'A retry or a test run cannot be recognized, so writes are refused or only rehearsed.',
		affects: 'Retries and test runs of every write',
		advice: 'Use a tested version of n8n, or a newer version of this package.',
	},
	redis: {
		check: 'Redis',
		assumed: "In queue mode, the package can reach n8n's Redis.",
		ifWrong: 'Writes that have to take turns fail unsent.',
		affects: 'Bookings, new patients and test results in queue mode',
		advice: 'Ask whoever runs n8n to check its Redis.',
	},
} satisfies Record<string, Check>;

export const ASSUMPTIONS = { ...WRONG_PATIENT, ...LOST_RECORD, ...BROKEN_FEATURE, ...HOST };
