import type { Sender } from './client';

/** One value for all the items of a node run, poll or search, each of which has a client of its own. */
export function perRun<Api extends Sender, T>(make: (api: Api) => T): (api: Api) => T {
	const values = new WeakMap<Api, T>();
	return (api) => {
		const value = values.get(api) ?? make(api);
		values.set(api, value);
		return value;
	};
}
