const EAGER_LIST = /const ENTRY_LIST_TYPES = (\[[^\]]*\]);/;

/**
 * Nest's logger names `Headers` as it loads, which makes Node load all of undici. This puts that off until the logger
 * needs it. Where Nest words it otherwise, nothing is changed.
 *
 * @type {import('rolldown').Plugin}
 */
export const lazyFetchClasses = {
  name: 'lazy-fetch-classes',
  transform: {
    filter: { id: /@nestjs.common.services.utils.redact\.util\.js$/ },
    handler(code) {
      const [declaration, list] = EAGER_LIST.exec(code) ?? [];
      return declaration && list ? code.replace(declaration, '').replaceAll('ENTRY_LIST_TYPES', list) : null;
    },
  },
};
