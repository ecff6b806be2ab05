/** Cards one below the other, none of which can widen the page. */
export const COLUMN = {
  display: 'grid',
  gridTemplateColumns: 'minmax(0, 1fr)',
  alignContent: 'start',
  gap: 2,
};

/** The same, with a narrow column beside it where there is room. */
export const WITH_SIDE_COLUMN = {
  ...COLUMN,
  columnGap: 3,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'minmax(0, 1fr) 300px' },
};
