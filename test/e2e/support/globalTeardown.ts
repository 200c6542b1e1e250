export default async function globalTeardown() {
	await globalThis.endE2e();
}
