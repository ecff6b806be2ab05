/** The same as in the root package.json, which a test checks. */
export const VERSION = '0.2.0';
