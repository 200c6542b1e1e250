import { SEED } from '../../sandbox/clinic';
import { SortedMap } from '../../sandbox/clinic/store/sortedMap';
import { ids, open, refusal, START } from './caller';

const { patients, bookings } = SEED;
const APRIL = { start_time_from: '2027-04-01T00:00:00Z', start_time_to: '2027-05-01T00:00:00Z' };

describe('paging', () => {
	it('neither skips nor repeats a record when others come and go between pages', async () => {
		const { clinic, api } = await open();
		const original = ids(clinic.data.patients.all());
		const seen = [];
		let page = (await api.get('/patients', { limit: 3 })).body;
		for (
			;
			page.has_more;
			page = (await api.get('/patients', { limit: 3, cursor: page.next_cursor })).body
		) {
			seen.push(...ids(page.data));
			clinic.act.remove('patients', seen.at(-1));
			clinic.act.addPatient();
		}
		seen.push(...ids(page.data));
		expect(seen.filter((id) => original.includes(id)).sort()).toEqual(original.sort());
		expect(page.next_cursor).toBeNull();
	});

	it('continues from starting_after', async () => {
		const { api } = await open();
		const all = ids(await api.list('/patients'));
		expect(ids(await api.list('/patients', { starting_after: all[4] }))).toEqual(all.slice(5));
	});

	it('refuses a cursor that comes without its filters', async () => {
		const { api } = await open();
		const { next_cursor } = (await api.get('/patients', { last_name: 'smith', limit: 1 })).body;
		expect(refusal(await api.get('/patients', { cursor: next_cursor }))).toEqual([400, 'cursor']);
	});

	it.each([
		[undefined, (byAge) => byAge.sort()],
		['oldestFirst', (byAge) => byAge],
		['newestFirst', (byAge) => byAge.reverse()],
	])('with listOrder %s', async (listOrder, arrange) => {
		const { clinic, api } = await open({ quirks: { listOrder } });
		expect(ids(await api.list('/patients'))).toEqual(arrange(ids(clinic.data.patients.all())));
	});

	it('ignores filters, shortens pages and leaves a last cursor when told to', async () => {
		const quirks = { ignoreFilters: ['last_name'], maxPageSize: 7, cursorOnLastPage: true };
		const { api } = await open({ quirks });
		const first = (await api.get('/patients', { last_name: 'Smith' })).body;
		const last = (await api.get('/patients', { last_name: 'Smith', cursor: first.next_cursor }))
			.body;
		expect([first.data.length, last.data.length, last.has_more]).toEqual([7, 5, false]);
		expect(last.next_cursor).toEqual(expect.any(String));
	});
});

describe('filters', () => {
	it.each([
		['/patients', { first_name: 'JOHN', date_of_birth: '1958-11-02' }, [patients.johnSmith]],
		['/patients', { last_name: 'Smi' }, []],
		['/patients', { phone_number: '+447700900201' }, [patients.sian]],
		['/patients', { 'ids[]': patients.wei }, [patients.wei]],
		[
			'/organizations',
			{ name: 'river', organization_type: 'gp_practice' },
			[SEED.organizations.riversideGp],
		],
		['/services', { is_bookable_online: false }, [SEED.services.followUp]],
		['/invoices', { booking_id: bookings.past }, [SEED.invoices.paid]],
		['/payments', { paid_at_from: '2027-03-23T10:00:00Z' }, [SEED.payments.card]],
		['/payments', { paid_at_to: '2027-03-23T09:59:59Z' }, []],
		['/test_results', { created_since: '2027-03-20T00:00:00Z' }, [SEED.testResults.abnormal]],
		['/letters', { patient_id: patients.wei, booking_id: bookings.past }, []],
		['/digital_form_responses', { patient_id: patients.margaret }, [SEED.formResponses.overdue]],
		['/bookings', { status: 'overdue_for_recall' }, [bookings.overdueRecall]],
		['/bookings', { ...APRIL, updated_since: '2027-03-20T00:00:00Z' }, [bookings.canceled]],
	])('%s with %j', async (path, query, expected) => {
		const { api } = await open();
		expect(ids(await api.list(path, query))).toEqual(expected);
	});

	it('lists bookings by start time, with both ends of the window', async () => {
		const { clinic, api } = await open({ empty: true });
		const times = [APRIL.start_time_to, '2027-05-01T00:00:01Z', APRIL.start_time_from];
		for (const start_time of times) clinic.act.addBooking({ start_time });
		const listed = await api.list('/bookings', APRIL);
		expect(listed.map(({ start_time }) => start_time)).toEqual(Object.values(APRIL));
	});

	it.each([
		[400, {}],
		[400, { ...APRIL, start_time_to: '2027-05-01T00:00:01Z' }],
		[400, { ...APRIL, start_time_to: '2027-04-02T00:00:00.000Z' }],
		[400, { ...APRIL, status: 'awaiting_recall' }],
		[200, { ...APRIL, start_time_to: '2027-06-30T00:00:00Z', patient_id: patients.sian }],
		[400, { ...APRIL, start_time_to: '2027-06-30T00:00:01Z', patient_id: patients.sian }],
	])('answers %i for the booking window %j', async (status, query) => {
		const { api } = await open();
		expect((await api.get('/bookings', query)).status).toBe(status);
	});
});

it('lists a late record, and each late change to it, only from its visibleAt', async () => {
	const { clinic, api, wait } = await open({ empty: true });
	const { id } = clinic.act.addBooking({
		start_time: APRIL.start_time_from,
		visibleAt: START + 1000,
	});
	clinic.act.setBookingStatus(id, 'arrived', { visibleAt: START + 2000 });
	clinic.act.rescheduleBooking(id, '2027-09-01T09:00:00Z', { visibleAt: START + 3000 });
	expect((await api.get(`/bookings/${id}`)).body.end_time).toBe('2027-09-01T09:30:00Z');
	const looks = [];
	for (let second = 0; second < 4; second++, wait(1000)) {
		looks.push((await api.list('/bookings', APRIL))[0]?.status);
	}
	expect(looks).toEqual([undefined, 'confirmed', 'arrived', undefined]);
});

it('keeps an index in order while its chunks split and empty', () => {
	const map = new SortedMap();
	const keys = Array.from({ length: 3000 }, (_, count) => String((count * 7919) % 3001));
	for (const key of keys) map.add(key, key);
	for (const key of keys) if (key.startsWith('1')) map.delete(key);
	const expected = keys.filter((key) => key >= '2').sort();
	expect(Array.from(map.from('1'), ([key]) => key)).toEqual(expected);
});
