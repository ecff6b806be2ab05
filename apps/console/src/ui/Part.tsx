import { styled } from '@mui/material/styles';

/** One band of a `flush` section. */
export const Part = styled('div')(({ theme }) => ({
  display: 'grid',
  gridTemplateColumns: 'minmax(0, 1fr)',
  gap: 8,
  padding: '16px 20px',
  '&:not(:last-child)': { borderBottom: `1px solid ${theme.palette.divider}` },
  [theme.breakpoints.down('sm')]: { paddingInline: 16 },
}));
