// The build replaces this file with one that holds the library.
export { parseExpressionAt } from 'acorn';
export type { AnyNode, MemberExpression } from 'acorn';
