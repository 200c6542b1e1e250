import type { Route } from '../http/route';
import { availabilityRoutes } from './availability';
import { billingRoutes } from './billing';
import { bookingRoutes } from './bookings';
import { directoryRoutes } from './directory';
import { documentRoutes } from './documents';
import { formRoutes } from './forms';
import { leadRoutes } from './leads';
import { patientsRoutes } from './patients';
import { recordRoutes } from './records';

export const ROUTES: Route[] = [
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

/** Every /v1 endpoint, with its path written as `/v1/lists/:id`. */
export const ENDPOINTS = ROUTES.map(({ method, path, scope }) => ({ method, path, scope }));

export const SCOPES = [...new Set(ROUTES.flatMap(({ scope }) => scope ?? []))].sort();
