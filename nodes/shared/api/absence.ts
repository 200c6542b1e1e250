import type { Endpoint } from '../model/endpoint';
import { idNames } from '../model/endpoint';
import { Failure } from './failure';

/** What it means when an endpoint that not every practice has is not found. */
export function absence(endpoint: Endpoint, status: number): Failure | undefined {
	if (!endpoint.mayBeAbsent || (status !== 404 && status !== 405)) return undefined;
	if (status === 404 && idNames(endpoint).length > 0) {
		return new Failure(
			"The record does not exist, or this practice's API cannot read it by its ID",
			'Only later revisions of the API can. Check the ID, or use Get Many.',
			{ status },
		);
	}
	return new Failure(
		"This practice's API cannot list these records",
		'Only later revisions of the API can. Ask the provider of the practice software for it.',
		{ status },
	);
}
