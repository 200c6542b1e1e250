import type { Route } from '../http/route';
import { availabilityRoutes } from './availability';
import { billingRoutes } from './billing';
import { bookingRoutes } from './bookings';
import { directoryRoutes } from './directory';
import { documentRoutes } from './documents';
import { formRoutes } from './forms';
import { laterRoutes } from './later';
import { leadRoutes } from './leads';
import { patientsRoutes } from './patients';
import { recordRoutes } from './records';

export const SPECIFIED_ROUTES: Route[] = [
	...availabilityRoutes,
	...billingRoutes,
	...bookingRoutes,
	...directoryRoutes,
	...documentRoutes,
	...formRoutes,
	...leadRoutes,
	...patientsRoutes,
	...recordRoutes,
];

export const ALL_ROUTES = [...SPECIFIED_ROUTES, ...laterRoutes];

const endpointOf = ({ method, path, scope }: Route): Omit<Route, 'run'> => ({
	method,
	path,
	scope,
});

/** Every specified /v1 endpoint, with its path written as `/v1/lists/:id`. */
export const ENDPOINTS = SPECIFIED_ROUTES.map(endpointOf);
export const LATER_ENDPOINTS = laterRoutes.map(endpointOf);

export const SCOPES = [...new Set(ALL_ROUTES.flatMap(({ scope }) => scope ?? []))].sort();
